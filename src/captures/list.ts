import { type ByteRun, byteRuns, detailOf, hexDumps, type LayerDetail, layerLine } from "../protocols/describe.ts";
import type { Layer } from "../protocols/layer.ts";
import { type CaptureOptions, dissect } from "./dissect.ts";
import type { Hindsight, Remark, Revision } from "./journal.ts";
import type { Packet } from "./packet.ts";
import { PROTOCOLS } from "./registry.ts";
import { draining, type OnRows } from "./row-stream.ts";

export interface PacketRow {
  frame: number;
  /** With `counts`: how many packets of its frame come before it. */
  part?: number;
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

/** A packet at its place in a capture. */
export interface ListedPacket {
  packet: Packet;
  frame: number;
  time: number;
  findings: Remark[];
}

/** Which packets a list holds. The tests are in the order of their cost. */
export interface PacketFilter {
  /** No frame outside these two passes `hasFrame`, so reading stops after the last. */
  firstFrame?: number;
  lastFrame?: number;
  hasFrame?: (frame: number) => boolean;
  wherePacket?: (packet: Packet, findings: Remark[], frame: number) => boolean;
  where?: (row: PacketRow) => boolean;
}

/** Which rows of that list, and how much of each. */
export interface PageOptions {
  offset?: number;
  /** In place of `offset`: the page begins with the first row of this frame or a later one. */
  atFrame?: number;
  limit: number;
  /** The page is a window on the list: its rows are all counted, and say which `part` of their frame they are. */
  counts?: boolean;
  details?: boolean;
  /** Of each layer and each dump of the details, in place of the usual. */
  maxFields?: number;
  maxDumpBytes?: number;
  withBytes?: boolean;
  showSecrets?: boolean;
  hindsight?: Hindsight;
  /** How much of the file that hindsight knows. What is kept of a page must not outlast it, and a file can grow meanwhile. */
  analysedBytes?: number;
}

export interface ListOptions extends CaptureOptions, PacketFilter, PageOptions {
  onRows?: OnRows<PacketRow>;
}

export interface PacketPage {
  packets: PacketRow[];
  /** How many rows come before them. */
  offset: number;
  /** Another packet matches after these. */
  more: boolean;
  /** With `counts`. Until it is final, the total is of the rows found so far. */
  count?: { total: number; isFinal: boolean };
  /** If the page took all of the file. `lastFrame` is a frame's number, and a text log may begin at any. */
  end?: { frames: number; lastFrame: number };
  notes: string[];
}

const MAX_RUN_BYTES = 4096;

/** Reads only as far as the page needs. */
export async function listPackets(path: string, options: ListOptions): Promise<PacketPage> {
  const { hasFrame, lastFrame = Number.POSITIVE_INFINITY, wherePacket, where, atFrame, limit, counts } = options;
  const packets: PacketRow[] = [];
  let offset = atFrame === undefined ? (options.offset ?? 0) : 0;
  let [matches, latestFrame, part, isStopped] = [0, 0, 0, false];
  const onPacket = (packet: Packet, frame: number, time: number, own: Remark[]): boolean => {
    part = frame === latestFrame ? part + 1 : 0;
    const findings = revised(own, options.hindsight?.get(frame), part === 0);
    latestFrame = frame;
    isStopped = frame > lastFrame;
    if (isStopped || (hasFrame && !hasFrame(frame))) return isStopped;
    if (wherePacket && !wherePacket(packet, findings, frame)) return false;
    if (where && !where(rowOf({ packet, frame, time, findings }))) return false;
    if (atFrame !== undefined && frame < atFrame) offset++;
    if (++matches <= offset) return false;
    if (matches <= offset + limit) packets.push(shownRow({ packet, frame, time, findings }, part, options));
    else isStopped = !counts;
    return isStopped;
  };
  const { flaw, journal, frames } = await dissect(path, onPacket, { ...options, ...draining(packets, options.onRows) });
  return {
    packets,
    offset,
    more: matches > offset + limit,
    count: counts ? { total: matches, isFinal: true } : undefined,
    end: isStopped ? undefined : { frames, lastFrame: journal.frame },
    notes: [...(flaw ? [flaw] : []), ...journal.notes],
  };
}

/** @param isFirst of its frame's packets, which gets the findings that came late */
export function revised(findings: Remark[], revisions: Revision[] | undefined, isFirst: boolean): Remark[] {
  if (!revisions) return findings;
  const settled = findings.map((remark) => revisions.find(({ replaces }) => replaces === remark.text) ?? { remark });
  const late = isFirst ? revisions.filter(({ replaces }) => replaces === undefined) : [];
  return [...settled, ...late].flatMap(({ remark }) => remark ?? []);
}

/** A row of the page, with all that was asked for. */
export function shownRow(listed: ListedPacket, part: number, page: PageOptions): PacketRow {
  const { details, showSecrets } = page;
  const { layers } = listed.packet;
  const row = rowOf(listed);
  if (page.counts) row.part = part;
  if (details) row.layers = layers.map((layer) => detailOf(layer, showSecrets, page.maxFields));
  if (details) row.hex = hexDumps(layers, showSecrets, page.maxDumpBytes);
  if (details && page.withBytes) row.runs = byteRuns(layers, MAX_RUN_BYTES, showSecrets);
  return row;
}

export function rowOf({ packet, frame, time, findings }: ListedPacket): PacketRow {
  const { layers, from, to, direction, connection } = packet;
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
    findings: [...findings],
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
