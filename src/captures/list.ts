import { type ByteRun, byteRuns, detailOf, hexDumps, type LayerDetail, layerLine } from "../protocols/describe.ts";
import type { Layer } from "../protocols/layer.ts";
import { analyzeCapture } from "./analyze.ts";
import { type CaptureOptions, dissect } from "./dissect.ts";
import type { ReadOptions } from "./files/read-frames.ts";
import type { Remark } from "./journal.ts";
import type { Packet } from "./packet.ts";
import { PROTOCOLS } from "./registry.ts";
import { draining, type OnRows } from "./row-stream.ts";

export interface PacketRow {
  frame: number;
  /** Seconds since the first frame. */
  time: number;
  from: string;
  to: string;
  direction?: "sent" | "received";
  connection?: number;
  /** The layer that says what it is: "ATT", "HCI_EVT", "MQTT". */
  protocol: string;
  /** All its layers, from the lowest up. */
  protocols: string[];
  name: string;
  summary: string;
  findings: Remark[];
  /** With `details`. */
  layers?: LayerDetail[];
  hex?: string[];
  /** With `details` and `withBytes`. */
  runs?: ByteRun[];
}

export interface ListOptions extends CaptureOptions {
  /** Frames outside these ranges are passed over quickly, and reading stops after the last. */
  frames?: [first: number, last: number][];
  /** Looks at a packet before its text is made, which is the costly part. */
  wherePacket?: (packet: Packet, findings: Remark[], frame: number) => boolean;
  where?: (row: PacketRow) => boolean;
  offset?: number;
  limit: number;
  details?: boolean;
  withBytes?: boolean;
  showSecrets?: boolean;
  onRows?: OnRows<PacketRow>;
}

export interface PacketPage {
  packets: PacketRow[];
  /** Another packet matches after these. */
  more: boolean;
  /** Of the file if it was read to its end, or else as far as it was read. */
  framesRead: number;
  /** The number of the last of those. A text log may begin at any number. */
  lastFrame: number;
  notes: string[];
}

export interface DumpOptions extends ReadOptions {
  /** Only packets with a layer of this protocol. */
  protocol?: string;
  direction?: Packet["direction"];
  offset: number;
  limit: number;
  /** Reads to the end of the file, so that `framesRead` and `notes` are those of the whole capture. */
  countsAll?: boolean;
}

export interface PacketDump extends Omit<PacketPage, "packets"> {
  packets: (PacketRow & { length: number })[];
  /** The time of the first frame in seconds since 1970, with `countsAll`. */
  start?: number;
}

const MAX_RUN_BYTES = 4096;

/** Packets in full, each with its length in bytes. */
export async function dumpPackets(path: string, options: DumpOptions): Promise<PacketDump> {
  const { protocol, direction, offset, limit, countsAll, ...reading } = options;
  const lengths: number[] = [];
  let matches = 0;
  const wherePacket = (packet: Packet): boolean => {
    if (direction && packet.direction !== direction) return false;
    if (protocol && !packet.layers.some((layer) => layer.protocol === protocol)) return false;
    if (++matches > offset) lengths.push(packet.layers[0]!.bytes.length);
    return true;
  };
  // Of two passes only the second reports its progress, which must never fall.
  const onProgress = countsAll ? undefined : reading.onProgress;
  const page = await listPackets(path, { ...reading, onProgress, wherePacket, offset, limit, details: true });
  const packets = page.packets.map((row, index) => ({ ...row, length: lengths[index]! }));
  if (!countsAll) return { ...page, packets };
  const { frames, start, notes } = await analyzeCapture(path, reading);
  return { ...page, packets, framesRead: frames, start, notes };
}

/** Reads only as far as the page needs. */
export async function listPackets(path: string, options: ListOptions): Promise<PacketPage> {
  const { frames, wherePacket, where, offset = 0, limit, details, showSecrets } = options;
  const lastFrame = frames ? Math.max(...frames.map(([, last]) => last)) : Number.POSITIVE_INFINITY;
  const packets: PacketRow[] = [];
  let matches = 0;
  const onPacket = (packet: Packet, frame: number, time: number, findings: Remark[]): boolean => {
    if (frames && !frames.some(([first, last]) => frame >= first && frame <= last)) return frame > lastFrame;
    if (wherePacket && !wherePacket(packet, findings, frame)) return false;
    if (where && !where(rowOf(packet, frame, time, findings))) return false;
    if (++matches <= offset) return false;
    if (matches > offset + limit) return true;
    const row = rowOf(packet, frame, time, findings);
    if (details) row.layers = packet.layers.map((layer) => detailOf(layer, showSecrets));
    if (details) row.hex = hexDumps(packet.layers, showSecrets);
    if (details && options.withBytes) row.runs = byteRuns(packet.layers, MAX_RUN_BYTES, showSecrets);
    packets.push(row);
    return false;
  };
  const {
    flaw,
    journal,
    frames: framesRead,
  } = await dissect(path, onPacket, { ...options, ...draining(packets, options.onRows) });
  return {
    packets,
    more: matches > offset + limit,
    framesRead,
    lastFrame: journal.frame,
    notes: [...(flaw ? [flaw] : []), ...journal.notes],
  };
}

function rowOf(
  { layers, from, to, direction, connection }: Packet,
  frame: number,
  time: number,
  found: Remark[],
): PacketRow {
  const { protocol, name } = tellingLayers(layers)[0]!;
  const protocols = layers.map((layer) => layer.protocol);
  return {
    frame,
    time,
    from,
    to,
    direction,
    connection,
    protocol,
    protocols,
    name,
    summary: summaryOf(layers),
    findings: [...found],
  };
}

const CARRIERS = new Set(PROTOCOLS.filter(({ isCarrier }) => isCarrier).map(({ id }) => id));

/** The layers that say what a packet is, without those that only carry it. */
function tellingLayers(layers: Layer[]): Layer[] {
  const upper = layers.filter(({ protocol }) => !CARRIERS.has(protocol));
  return upper.length > 0 ? upper : layers.slice(-1);
}

function summaryOf(layers: Layer[]): string {
  return tellingLayers(layers).map(layerLine).join("; ");
}
