/** Hands each frame of a capture to the dissector for its link type. */
import { Layer } from "../protocols/layer.ts";
import type { MqttVersion } from "../protocols/mqtt/versions.ts";
import { AIR_LINKS, AirDissector } from "./bluetooth/air.ts";
import { HCI_LINKS, HciDissector } from "./bluetooth/hci-framing.ts";
import { type FileFacts, type ReadOptions, readFrames } from "./files/read-frames.ts";
import { Journal, type Remark } from "./journal.ts";
import { NetworkDissector } from "./network/network.ts";
import { NETWORK_LINKS } from "./network/segments.ts";
import type { Dissector, Emit, Packet } from "./packet.ts";

export interface CaptureOptions extends ReadOptions {
  /** For MQTT connections whose CONNECT is not in the capture. */
  mqttVersion?: MqttVersion;
  /** Packets that can hold no finding may come with their protocols alone. */
  skims?: boolean;
}

export interface Dissection extends FileFacts {
  journal: Journal;
  links: string[];
  /** Seconds since 1970. */
  start: number;
  duration: number;
}

/** @param time seconds since the first frame. @returns true to stop */
export type OnPacket = (packet: Packet, frame: number, time: number, findings: Remark[]) => boolean;

const OTHER_LINKS: Record<number, string> = {
  9: "PPP",
  105: "IEEE 802.11",
  127: "IEEE 802.11 radiotap",
  189: "USB",
  192: "PPI",
  195: "IEEE 802.15.4",
  220: "USB",
  227: "CAN",
  249: "USBPcap",
  255: "Bluetooth BR/EDR baseband",
  [-1003]: "btsnoop BCSP",
  [-1004]: "btsnoop three-wire UART",
};
const MAX_LINKS = 20;

export async function dissect(path: string, onPacket: OnPacket, options: CaptureOptions = {}): Promise<Dissection> {
  const journal = new Journal();
  journal.skims = options.skims ?? false;
  let [start, stopped] = [0, false];
  const emit: Emit = (packet) => {
    stopped ||= onPacket(packet, journal.frame, journal.time - start, journal.latest);
    if (journal.latest.length > 0) journal.latest.length = 0;
  };
  const dissectors = [
    [HCI_LINKS, new HciDissector(journal, emit)],
    [AIR_LINKS, new AirDissector(journal, emit)],
    [NETWORK_LINKS, new NetworkDissector(journal, emit, options.mqttVersion)],
  ] satisfies [Record<number, string>, Dissector][];
  const links = new Set<string>();

  const dissectorFor = (linkType: number): Dissector => {
    const [names, dissector] = dissectors.find(([known]) => linkType in known) ?? [];
    const name = names?.[linkType] ?? `${OTHER_LINKS[linkType] ?? "unknown"} (link type ${Math.abs(linkType)})`;
    if (links.size < MAX_LINKS) links.add(name);
    if (dissector) return dissector;
    journal.note(`Frames of ${name} are not decoded.`);
    const layer = Object.assign(new Layer("OTHER", Buffer.alloc(0)), { name: `Not decoded: ${name}` });
    return { read: () => emit({ from: "", to: "", layers: [layer] }), end: () => {} };
  };

  let current: { linkType: number; dissector: Dissector } | undefined;
  const facts = await readFrames(
    path,
    (frame) => {
      if (frame.number === 1) start = frame.time;
      if (journal.latest.length > 0) journal.latest.length = 0;
      journal.frame = frame.number;
      journal.time = frame.time;
      if (current?.linkType !== frame.linkType)
        current = { linkType: frame.linkType, dissector: dissectorFor(frame.linkType) };
      current.dissector.read(frame);
      return stopped;
    },
    options,
  );
  if (!stopped) for (const [, dissector] of dissectors) dissector.end();
  return { ...facts, journal, links: [...links], start, duration: journal.time - start };
}
