import type { VNode } from "preact";
import { route } from "../../../tools/wire/packet-text.ts";
import type { Packet } from "./capture.ts";
import { PacketList, usePacketRows } from "./packet-list.tsx";
import { SeverityBadge } from "./parts.tsx";

const ROW_HEIGHT = 26;

export function Packets(): VNode {
  const head = (
    <>
      <span class="capture-frame">Frame</span>
      <span class="capture-time">Seconds</span>
      <span class="capture-route">From → to</span>
      <span class="capture-protocol">Protocol</span>
      <span>Summary</span>
    </>
  );
  return (
    <PacketList label="Packets" rows={usePacketRows()} rowHeight={ROW_HEIGHT} head={head} renderPacket={packetRow} />
  );
}

function packetRow(packet: Packet): VNode {
  const { frame, time, protocol, summary, findings } = packet;
  return (
    <>
      <span class="capture-frame">{frame}</span>
      <span class="capture-time muted">{time.toFixed(3)}</span>
      <span class="capture-route muted ellipsis">{route(packet)}</span>
      <span class="capture-protocol muted ellipsis">{protocol}</span>
      {findings[0] && <SeverityBadge severity={findings[0].severity} />}
      <span class="ellipsis grow">{summary}</span>
    </>
  );
}
