/** Hands each frame of a capture to the dissector for its link type. */
import { Layer } from "../protocols/layer.ts";
import type { AttPdu } from "./bluetooth/link.ts";
import { type DecodeOptions, Decoders } from "./decoders.ts";
import { type FileFacts, type FrameReader, type OnFrame, type ReadOptions, readFrames } from "./files/read-frames.ts";
import { Journal, type Remark } from "./journal.ts";
import { type Family, linkTypeOf } from "./link-types.ts";
import { type Dissector, type Emit, NO_BYTES, type Packet } from "./packet.ts";
import { PROTOCOLS } from "./registry.ts";

export interface CaptureOptions extends ReadOptions, DecodeOptions {
  /** Packets that can hold no finding may come with their protocols alone. */
  skims?: boolean;
  /** An empty one, for a caller that looks into it while the capture is read. */
  journal?: Journal;
  /** Hears of each ATT PDU that is not skimmed, before its packet is passed on. */
  onAtt?: (event: AttPdu) => void;
  /** Hears the time of the first frame, in seconds since 1970. */
  onStart?: (time: number) => void;
}

interface Dissection extends FileFacts {
  journal: Journal;
  links: string[];
  /** Seconds since 1970. */
  start: number;
  duration: number;
}

/** @param time seconds since the first frame. @returns true to stop */
type OnPacket = (packet: Packet, frame: number, time: number, findings: Remark[]) => boolean;

/** A damaged pcapng can claim any number of link types. */
const MAX_LINK_TYPES = 20;
/** What a pcapng file's own key logs may come to. */
const MAX_KEY_LOGS = 32;

export function dissect(path: string, onPacket: OnPacket, options: CaptureOptions = {}): Promise<Dissection> {
  return dissectFrames((reader) => readFrames(path, reader, options), onPacket, options);
}

/** @param read passes the frames to the reader */
export async function dissectFrames(
  read: (reader: FrameReader) => Promise<FileFacts>,
  onPacket: OnPacket,
  given: CaptureOptions = {},
): Promise<Dissection> {
  const keyLogs = [...(given.keyLogs ?? [])];
  const options = { ...given, keyLogs };
  const journal = given.journal ?? new Journal();
  journal.skims = options.skims ?? false;
  let [start, stopped] = [0, false];
  const emit: Emit = (packet) => {
    stopped ||= onPacket(packet, journal.frame, journal.time - start, journal.latest);
    if (journal.latest.length > 0) journal.latest.length = 0;
  };
  const dissectors = new Map<Family, Dissector>();
  const decoders = new Decoders(PROTOCOLS, options.onAtt);
  const links = new Set<string>();

  const dissectorFor = async (linkType: number): Promise<Dissector> => {
    const { name, family } = linkTypeOf(linkType);
    if (links.size < MAX_LINK_TYPES) links.add(name);
    if (family && !dissectors.has(family)) {
      const create = await decoders.forFrames(family);
      dissectors.set(family, await create({ journal, emit, options, decoders }));
    }
    if (family) return dissectors.get(family)!;
    journal.note(`Frames of ${name} are not decoded.`);
    const layer = Object.assign(new Layer("OTHER", NO_BYTES), {
      name: `Not decoded: ${name}`,
      unread: `frames of ${name}`,
    });
    return { read: () => emit({ from: "", to: "", layers: [layer], isRoutine: true }), end: () => {} };
  };

  const readerFor = async (linkType: number): Promise<OnFrame> => {
    const dissector = await dissectorFor(linkType);
    return (frame) => {
      if (journal.frame === 0) {
        start = frame.time;
        options.onStart?.(start);
      }
      if (journal.latest.length > 0) journal.latest.length = 0;
      journal.frame = frame.number;
      journal.time = frame.time;
      // Whether it matters is for the frame's connection to say.
      if (frame.missing > 0 && !journal.coverage.has("cut"))
        journal.coverage.mention("cut", `frame ${frame.number}, the first of them, lacks ${frame.missing} bytes`);
      dissector.read(frame);
      return stopped || (decoders.loading?.then(() => stopped) ?? false);
    };
  };
  const facts = await read({
    readerFor,
    note: (text) => journal.note(text),
    omits: (reason) => journal.coverage.lacks("filtered", reason),
    keyLog: (text) => void (keyLogs.length < MAX_KEY_LOGS && keyLogs.push(text)),
  });
  if (given.leKeys && !dissectors.has("air"))
    journal.note("The keys were not needed: they are for LE packets from a sniffer.");
  journal.hasEnded = true;
  if (!stopped) for (const dissector of dissectors.values()) dissector.end();
  if (facts.flaw) journal.coverage.mention("ended early", "the file could not be read to its end");
  const open = [...journal.stories].find(({ ending }) => ending === undefined);
  if (open) journal.coverage.mention("ended early", `connection ${open.id} is still open`);
  journal.settle();
  return { ...facts, journal, links: [...links], start, duration: journal.time - start };
}
