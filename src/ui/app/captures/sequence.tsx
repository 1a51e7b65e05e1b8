import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { commentOf, lanesOf, OTHERS, rowOf } from "../../../captures/views/sequence.ts";
import { route } from "../../../tools/wire/packet-text.ts";
import { SEQUENCE_STYLE } from "../../../tools/wire/sequence-style.ts";
import { Icon } from "../components/icon.tsx";
import type { Packet } from "./capture.ts";
import { PacketList, usePacketRows } from "./packet-list.tsx";

const ROW_HEIGHT = 40;

const sheet = new CSSStyleSheet();
sheet.replaceSync(SEQUENCE_STYLE);
document.adoptedStyleSheets.push(sheet);

export function Sequence(): VNode {
  const rows = usePacketRows("-routine");
  const lanes = useLanes(rows.near, rows.filter);
  const head = (
    <>
      <span class="capture-frame">Frame</span>
      <span class="capture-time">Seconds</span>
      <span class="sequence-track">
        {lanes.map((lane, index) => (
          <span key={index} class="sequence-lane">
            <span>{lane}</span>
          </span>
        ))}
      </span>
      <span class="capture-comment" />
    </>
  );
  return (
    <div class="pane capture-sequence" style={{ "--gaps": lanes.length - 1 }}>
      <PacketList
        label="Sequence diagram"
        rows={rows}
        rowHeight={ROW_HEIGHT}
        head={head}
        remark={`, without acknowledgements and log records${lanes.includes(OTHERS) ? ". Choose a connection to follow it alone" : ""}`}
        renderPacket={(packet) => sequenceRow(packet, lanes)}
      />
    </div>
  );
}

/** The lanes stay as they are until someone without one comes near. */
function useLanes(packets: Packet[], filter: string): string[] {
  const last = useRef({ filter, lanes: lanesOf([]) });
  return useMemo(() => {
    const { lanes } = last.current;
    const serves = last.current.filter === filter && !packets.some((packet) => rowOf(packet, lanes).needsRoute);
    if (!serves) last.current = { filter, lanes: lanesOf(packets) };
    return last.current.lanes;
  }, [packets, filter]);
}

function sequenceRow(packet: Packet, lanes: string[]): VNode {
  const { frame, time, protocol, name, summary, findings } = packet;
  const { cells, needsRoute } = rowOf(packet, lanes);
  const tone = findings[0] ? `tone-${findings[0].severity}` : "";
  return (
    <>
      <span class="capture-frame">{frame}</span>
      <span class="capture-time muted">{time.toFixed(3)}</span>
      <span class="visually-hidden">{route(packet)}</span>
      <span class={`sequence-track ${tone}`} title={`${route(packet)}\n${summary}`}>
        {cells.map(({ classes, holdsLabel }, index) => (
          <span key={index} class={`sequence-cell ${classes}`}>
            {holdsLabel && tone && <Icon name="warning" />}
            {holdsLabel && <span class="sequence-label ellipsis">{name}</span>}
          </span>
        ))}
      </span>
      <span class={`capture-comment ${tone}`}>
        <span>
          <b>{protocol}</b> {findings[0]?.text ?? commentOf(packet, needsRoute && route(packet))}
        </span>
      </span>
    </>
  );
}
