import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { joined } from "../../../services/wording.ts";
import { clockText } from "../../../tools/wire/analysis-text.ts";
import { route } from "../../../tools/wire/packet-text.ts";
import type { DataOf } from "../api.ts";
import { Icon } from "../components/icon.tsx";
import { Quote } from "../components/quote.tsx";
import { Answered } from "../components/states.tsx";
import { hrefWith, setParams, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { ByteView } from "./byte-view.tsx";
import { type Packet, tabHref, useCapture } from "./capture.ts";
import { type Chosen, FieldTree } from "./field-tree.tsx";
import { ClauseLink, Clauses, SeverityBadge } from "./parts.tsx";

const CLOSED = { frame: undefined, part: undefined };

export function FramePanel({ frame, part }: { frame: number; part?: number }): VNode {
  const { source } = useCapture();
  const { tab } = useRoute().params;
  const opened = useCall("get_capture_frame", { ...source, frame, part });
  const packet = opened.data?.packet;
  const panel = usePanelKeys(frame);
  return (
    <aside ref={panel} class="pane capture-panel" aria-label="Frame" aria-busy={opened.loading} tabIndex={-1}>
      <div class="row capture-panel-head">
        <h3>Frame {packet?.frame ?? frame}</h3>
        {opened.data && opened.data.total > 1 && <Parts part={packet!.part!} total={opened.data.total} />}
        <span class="grow" />
        {tab !== "packets" && (
          <a class="small" href={tabHref("packets", { conn: undefined, protocol: undefined, part: packet?.part })}>
            Show among the packets
          </a>
        )}
        <a class="button quiet small" href={hrefWith(CLOSED)} aria-label="Close the frame" title="Close (Escape)">
          <Icon name="close" />
        </a>
      </div>
      <Answered call={opened} keepsLast>
        {(data) => <Inspector key={`${data.packet.frame} ${data.packet.part}`} {...data} />}
      </Answered>
    </aside>
  );
}

/** A link that opens a frame hands the focus to the panel. Escape closes that, and gives the focus back. */
function usePanelKeys(frame: number): RefObject<HTMLElement | null> {
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    if (opener instanceof HTMLAnchorElement) panel.current!.focus();
    const onKeyDown = ({ key, target }: KeyboardEvent): void => {
      if (key !== "Escape" || target instanceof HTMLInputElement) return;
      if (opener instanceof HTMLElement && panel.current!.contains(target as Node)) opener.focus();
      setParams(CLOSED);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [frame]);
  return panel;
}

/** One TCP segment can hold many packets. */
function Parts({ part, total }: { part: number; total: number }): VNode {
  const step = (by: number, label: string, icon: "left" | "right"): VNode => (
    <button
      type="button"
      class="button quiet small"
      aria-label={label}
      onClick={() => setParams({ part: (part + by + total) % total }, { replace: true })}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <span class="capture-parts small muted">
      {step(-1, "Previous packet of the frame", "left")}
      packet {part + 1} of {total}
      {step(1, "Next packet of the frame", "right")}
    </span>
  );
}

function Inspector({ packet }: DataOf<"get_capture_frame">): VNode {
  const { report } = useCapture();
  const { time, connection, findings, layers = [], runs = [], clauses = {} } = packet;
  const [chosen, setChosen] = useState<Chosen>({ layer: layers.length - 1 });
  const layer = layers[chosen.layer];
  const citation = (chosen.field === undefined ? layer : layer?.fields[chosen.field])?.citation;
  const clock = clockText(report.start + time);
  const facts = [
    route(packet),
    `${time.toFixed(6)} s`,
    clock && `${clock} UTC`,
    connection !== undefined && `connection ${connection}`,
  ];
  return (
    <>
      <div class="scrolls capture-inspector">
        <p class="muted small">{joined(facts, " · ")}</p>
        {findings.map((finding, index) => (
          <PacketFinding key={index} {...finding} />
        ))}
        <FieldTree layers={layers} chosen={chosen} onChoose={setChosen} />
      </div>
      {citation && clauses[citation] && <FieldClause clause={clauses[citation]} />}
      <ByteView layers={layers} runs={runs} chosen={chosen} onChoose={setChosen} />
    </>
  );
}

function PacketFinding({ severity, text, clauses }: Packet["findings"][number]): VNode {
  const isQuotedBeside = (useRoute().params.tab ?? "findings") === "findings";
  return (
    <div class={`card capture-finding tone-${severity}`}>
      <p>
        <SeverityBadge severity={severity} /> {text}
      </p>
      {!isQuotedBeside && <Clauses clauses={clauses} />}
    </div>
  );
}

function FieldClause({ clause }: { clause: NonNullable<Packet["clauses"]>[string] }): VNode {
  const [isQuoted, setQuoted] = useState(false);
  return (
    <div class="capture-field-clause small">
      <div class="row">
        <span class="muted">Defined in</span>
        <span class="grow">
          <ClauseLink clause={clause} />
        </span>
        {clause.quote && (
          <button type="button" class="button small" aria-pressed={isQuoted} onClick={() => setQuoted(!isQuoted)}>
            Quote
          </button>
        )}
      </div>
      {isQuoted && clause.quote && <Quote text={clause.quote} />}
    </div>
  );
}
