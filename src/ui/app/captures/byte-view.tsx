import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type ByteRun, byteDigits, byteLetter } from "../../../protocols/describe.ts";
import type { CitedLayer } from "../../../services/clauses.ts";
import { count } from "../../../services/wording.ts";
import type { Chosen } from "./field-tree.tsx";
import { Scroller } from "./parts.tsx";

const BYTES_IN_A_LINE = 16;

interface ByteViewProps {
  layers: CitedLayer[];
  runs: ByteRun[];
  chosen: Chosen;
  onChoose(chosen: Chosen): void;
}

/** The chosen field's bytes are marked, and a click on a byte chooses its field. */
export function ByteView({ runs, ...props }: ByteViewProps): VNode | null {
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => element.current?.querySelector("mark")?.scrollIntoView({ block: "nearest" }), [props.chosen]);
  const shown = runs.filter(({ length }) => length > 0);
  if (shown.length === 0) return null;
  return (
    <Scroller class="capture-bytes">
      <section ref={element} aria-label="Bytes">
        {shown.map((run, index) => (
          <Run key={index} run={run} {...props} />
        ))}
      </section>
    </Scroller>
  );
}

function Run({ run, layers, chosen, onChoose }: Omit<ByteViewProps, "runs"> & { run: ByteRun }): VNode {
  const { bytes, length } = run;
  const fields = run.layers.flatMap((layer) => layers[layer]!.fields.map((each, field) => ({ ...each, layer, field })));
  const holds = ({ offset, length }: { offset: number; length: number }, at: number): boolean =>
    at >= offset && at < offset + length;
  const marked = fields.filter(({ layer, field }) => layer === chosen.layer && field === (chosen.field ?? field));

  /** The highest layer says the most. Where fields share a byte, each further click gives the next. */
  const choose = (at: number): void => {
    const owners = fields.filter((field) => holds(field, at)).sort((a, b) => b.layer - a.layer || a.length - b.length);
    const present = owners.findIndex(({ layer, field }) => layer === chosen.layer && field === chosen.field);
    const next = owners[(present + 1) % owners.length];
    if (next) onChoose({ layer: next.layer, field: next.field });
  };
  const cells = (start: number, textOf: (byte: number | null) => string): VNode[] =>
    bytes.slice(start, start + BYTES_IN_A_LINE).map((byte, index) => {
      const at = start + index;
      const Cell = marked.some((field) => holds(field, at)) ? "mark" : "span";
      return (
        <Cell key={at} onClick={() => choose(at)}>
          {textOf(byte)}
        </Cell>
      );
    });
  const starts = Array.from({ length: Math.ceil(bytes.length / BYTES_IN_A_LINE) }, (_, line) => line * BYTES_IN_A_LINE);
  const protocols = [...new Set(run.layers.map((layer) => layers[layer]!.protocol))];
  return (
    <div class="capture-run">
      <p class="small muted">
        {protocols.join(", ")}: {count(length, "byte")}
        {bytes.length < length && `, of which the first ${bytes.length} are shown`}
        {bytes.includes(null) && ". ** is masked, since it may be part of a secret"}
      </p>
      {starts.map((start) => (
        <div key={start} class="capture-line mono">
          <span class="muted">{start.toString(16).padStart(4, "0")}</span>
          <span class="capture-digits">{cells(start, byteDigits)}</span>
          <span class="capture-letters">{cells(start, byteLetter)}</span>
        </div>
      ))}
    </div>
  );
}
