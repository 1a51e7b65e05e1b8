import type { Gap } from "./coverage.ts";
import { type CaptureOptions, dissectFrames } from "./dissect.ts";
import { type FileFacts, type FrameReader, readFrames } from "./files/read-frames.ts";
import { HEARD, type Hindsight, type Need, type Peer } from "./journal.ts";
import type { Packet } from "./packet.ts";
import { type JournalSummary, summaryOf } from "./summary.ts";

/** Packets of one kind that could not be decoded or judged. */
export interface Unread {
  what: string;
  count: number;
  /** The first few. */
  frames: number[];
}

export interface Analysis extends JournalSummary {
  path: string;
  format: string;
  links: string[];
  bytes: number;
  frames: number;
  /** Seconds since 1970. */
  start: number;
  /** In seconds. */
  duration: number;
  /** How many packets hold each protocol. */
  protocols: Record<string, number>;
  /** How the capture falls short of what was sent, as far as it shows. */
  gaps: Gap[];
  /** How many findings were left out because they rest on packets that the capture may lack. */
  withheld: number;
  /** The most frequent first. */
  unread: Unread[];
  /** Whether any Bluetooth or MQTT packet was held to the rules. */
  isJudged: boolean;
  needs: Need[];
  /** What was cut off, not decoded or not judged. */
  notes: string[];
  /** Those that take part come before those that were only heard. */
  peers: Peer[];
  hindsight: Hindsight;
}

/** Layers that are no Bluetooth or MQTT packet, and so are not judged though they are understood. */
const BYSTANDERS = new Set(["TCP", "TLS", "WS", "LOG", "OTHER"]);
const MAX_UNREAD_FRAMES = 3;

export function analyzeCapture(path: string, options?: CaptureOptions): Promise<Analysis> {
  return analyzeFrames(path, (reader) => readFrames(path, reader, options), options);
}

/** @param read passes the frames to the reader */
export async function analyzeFrames(
  path: string,
  read: (reader: FrameReader) => Promise<FileFacts>,
  options?: CaptureOptions,
): Promise<Analysis> {
  const protocols = new Map<string, { count: number }>();
  const unread = new Map<string, Unread>();
  let isJudged = false;
  /** How often each stand-in for skimmed packets came again. There are only a few. */
  const repeats: { packet: Packet; count: number }[] = [];
  const onPacket = (packet: Packet, frame: number): boolean => {
    const top = packet.layers[packet.layers.length - 1]!;
    if (packet.isSkimmed && !top.unread) {
      const repeat = repeats.find((known) => known.packet === packet);
      if (repeat) {
        repeat.count++;
        return false;
      }
      repeats.push({ packet, count: 0 });
    }
    if (top.unread) countUnread(unread, top.unread, frame);
    else isJudged ||= !BYSTANDERS.has(top.protocol);
    countProtocols(protocols, packet, 1);
    return false;
  };
  const { journal, flaw, ...facts } = await dissectFrames(read, onPacket, { ...options, skims: true });
  for (const { packet, count } of repeats) countProtocols(protocols, packet, count);
  return {
    path,
    ...facts,
    protocols: Object.fromEntries([...protocols].map(([name, { count }]) => [name, count])),
    gaps: journal.coverage.gaps,
    withheld: journal.withheld,
    unread: [...unread.values()].sort((a, b) => b.count - a.count),
    isJudged,
    needs: [...journal.needs],
    notes: [...(flaw ? [flaw] : []), ...journal.notes],
    peers: [...journal.peers.values()].sort((a, b) => Number(a.role === HEARD) - Number(b.role === HEARD)),
    hindsight: journal.hindsight,
    ...summaryOf(journal, "open when the capture ends"),
  };
}

function countProtocols(protocols: Map<string, { count: number }>, { layers }: Packet, count: number): void {
  let below = "";
  for (const { protocol } of layers) {
    if (protocol === below) continue;
    const tally = protocols.get(protocol);
    if (tally) tally.count += count;
    else protocols.set(protocol, { count });
    below = protocol;
  }
}

function countUnread(unread: Map<string, Unread>, what: string, frame: number): void {
  const known = unread.get(what);
  if (!known) unread.set(what, { what, count: 1, frames: [frame] });
  else if (++known.count <= MAX_UNREAD_FRAMES && !known.frames.includes(frame)) known.frames.push(frame);
}
