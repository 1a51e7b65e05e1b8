import type { ComponentChildren, ComponentType, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { captureFacts, fileNameOf } from "../../../tools/wire/analysis-text.ts";
import { Tabs } from "../components/controls.tsx";
import { Answered } from "../components/states.tsx";
import { useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { CaptureContext, type Report, type Source, tabHref, wholeNumber } from "./capture.ts";
import { Connections } from "./connections.tsx";
import { Findings } from "./findings.tsx";
import { FramePanel } from "./frame-panel.tsx";
import { Gatt } from "./gatt.tsx";
import { Packets } from "./packets.tsx";
import { Plots } from "./plots.tsx";
import { Sequence } from "./sequence.tsx";
import { Topics } from "./topics.tsx";
import { Values } from "./values.tsx";

interface CaptureTab {
  name: string;
  label: string;
  Content: ComponentType;
  /** It is offered only for a capture with one of these. */
  protocols?: string[];
  count?(report: Report): number;
}

const TABS: CaptureTab[] = [
  { name: "findings", label: "Findings", Content: Findings, count: ({ findings }) => findings.length },
  { name: "packets", label: "Packets", Content: Packets },
  { name: "sequence", label: "Sequence", Content: Sequence },
  { name: "connections", label: "Connections", Content: Connections, count: ({ connectionCount }) => connectionCount },
  { name: "gatt", label: "GATT", Content: Gatt, protocols: ["ATT"] },
  { name: "topics", label: "Topics", Content: Topics, protocols: ["MQTT"] },
  { name: "values", label: "Values", Content: Values, protocols: ["ATT", "MQTT"] },
  { name: "plots", label: "Plots", Content: Plots },
];

interface CaptureViewProps extends Source {
  /** Buttons beside the file's name. */
  actions?(report: Report | undefined): ComponentChildren;
  /** What goes above the tabs. */
  banner?(report: Report | undefined): ComponentChildren;
}

/** One capture. It takes the arguments of `analyze_capture`, and is that tool's MCP App too. */
export function CaptureView({ filepath, mqtt_version, keys, keylog, actions, banner }: CaptureViewProps): VNode {
  const source = { filepath, mqtt_version, keys, keylog };
  const analysis = useCall("analyze_capture", source);
  const report = analysis.loading ? undefined : analysis.data;
  return (
    <div class="pane">
      <header class="capture-head">
        <div class="grow">
          <h2 class="ellipsis" title={filepath}>
            {fileNameOf(filepath)}
          </h2>
          <p class="muted small ellipsis">{report ? captureFacts(report) : "\u00a0"}</p>
        </div>
        {actions?.(report)}
      </header>
      {banner?.(report)}
      <Answered call={analysis}>{(data) => <Analyzed source={source} report={data} />}</Answered>
    </div>
  );
}

function Analyzed({ source, report }: { source: Source; report: Report }): VNode {
  const { params } = useRoute();
  const capture = useMemo(() => ({ source, report }), [report]);
  const offered = TABS.filter(({ protocols }) => protocols?.some((id) => id in report.protocols) ?? true);
  const current = offered.find(({ name }) => name === params.tab) ?? offered[0]!;
  const frame = wholeNumber(params.frame);
  const tabs = offered.map(({ name, label, count }) => ({
    label,
    href: tabHref(name),
    isCurrent: name === current.name,
    count: count?.(report),
  }));
  return (
    <CaptureContext.Provider value={capture}>
      <Tabs label="Views of the capture" tabs={tabs} />
      <div class={frame ? "split capture-body" : "pane"}>
        <section class="pane capture-tab" aria-label={current.label}>
          <current.Content key={current.name} />
        </section>
        {frame ? <FramePanel frame={frame} part={wholeNumber(params.part)} /> : null}
      </div>
    </CaptureContext.Provider>
  );
}
