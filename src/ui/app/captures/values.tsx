import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ValueRow } from "../../../captures/views/values.ts";
import { hex, visibleLine } from "../../../protocols/field.ts";
import { joined, shortened } from "../../../services/wording.ts";
import { Answered, Empty, Notes } from "../components/states.tsx";
import { TextFilter } from "../components/text-filter.tsx";
import { useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { grouped, useCapture } from "./capture.ts";
import { ConnectionSelect, FrameLinks, Scroller } from "./parts.tsx";
import { PlotGrid } from "./plots.tsx";
import { useFilter } from "./use-filter.ts";

const PAGE_ROWS = 200;
const MAX_CHARS = { value: 400, topic: 200 };

export function Values(): VNode {
  const filter = useFilter();
  return (
    <>
      <div class="toolbar capture-toolbar">
        <TextFilter placeholder="Filter: a handle, UUID, name, or topic filter such as home/#" />
        <ConnectionSelect />
      </div>
      <ValuePages key={filter} filter={filter} />
    </>
  );
}

function ValuePages({ filter }: { filter: string }): VNode {
  const { source } = useCapture();
  const [offset, setOffset] = useState(0);
  const values = useCall("get_capture_values", { ...source, filter, offset, limit: PAGE_ROWS });
  // The plots of all values have a tab of their own.
  const plots = useCall("get_capture_plots", useRoute().params.q && values.data ? { ...source, filter } : undefined);
  const turn = (label: string, to: number, isPossible: boolean): VNode => (
    <button type="button" class="button small" disabled={!isPossible} onClick={() => setOffset(to)}>
      {label}
    </button>
  );
  return (
    <Answered call={values} keepsLast>
      {({ rows, more, notes }) => (
        <>
          <Scroller key={offset}>
            <Notes notes={notes} />
            <PlotGrid plots={plots.data?.plots.filter(({ kind }) => kind === "value") ?? []} />
            {rows.length > 0 ? <ValueTable rows={rows} /> : <Empty title="No value" icon="search" />}
          </Scroller>
          {(more || offset > 0) && (
            <div class="row capture-list-foot small muted">
              <span class="grow">
                Values {grouped(offset + 1)} to {grouped(offset + rows.length)}
              </span>
              {turn("Earlier", offset - PAGE_ROWS, offset > 0)}
              {turn("Later", offset + PAGE_ROWS, more)}
            </div>
          )}
        </>
      )}
    </Answered>
  );
}

function ValueTable({ rows }: { rows: ValueRow[] }): VNode {
  return (
    <table class="table capture-table capture-values">
      <thead>
        <tr>
          <th class="number">Frame</th>
          <th class="number">Seconds</th>
          <th>Of</th>
          <th>Operation</th>
          <th>Value</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ frame, time, device, handle, name, uuid, topic, operation, isRetained, text }, index) => (
          <tr key={index}>
            <td class="number">
              <FrameLinks frames={[frame]} />
            </td>
            <td class="number muted">{time.toFixed(3)}</td>
            <td>
              {topic === undefined ? joined([hex(handle!, 2), name ?? uuid], " ") : visibleLine(topic, MAX_CHARS.topic)}{" "}
              <span class="muted small">{device}</span>
            </td>
            <td class="muted">{joined([operation, isRetained && "retained"], ", ")}</td>
            <td class="mono">{shortened(text, MAX_CHARS.value)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
