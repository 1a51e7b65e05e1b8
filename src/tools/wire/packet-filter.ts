/** Chooses the packets of a list, and those of the HTML page. */
import type { ListOptions, PacketRow } from "../../captures/list.ts";

type PacketTest = NonNullable<ListOptions["wherePacket"]>;

/** What people call each layer. */
const PROTOCOLS: Record<string, RegExp> = {
  hci: /^HCI/,
  hci_cmd: /^HCI_CMD/,
  hci_evt: /^HCI_EVT/,
  acl: /^HCI_ACL/,
  sco: /^HCI_SCO/,
  iso: /^HCI_ISO/,
  l2cap: /^L2CAP/,
  l2cap_sig: /^L2CAP_SIG/,
  ...Object.fromEntries(
    ["att", "gatt", "smp", "sdp", "rfcomm", "at", "avdtp", "obex", "ll", "mqtt", "tcp", "tls", "log"].map((name) => [
      name,
      new RegExp(`^${name}$`, "i"),
    ]),
  ),
};
const ALIASES: Record<string, string> = {
  cmd: "hci_cmd",
  evt: "hci_evt",
  hci_acl: "acl",
  hfp: "at",
  le: "ll",
  tx: "sent",
  rx: "received",
  errors: "findings",
};

const PAGE = { openingFrames: 3000, aroundFinding: 8, packets: 5000 };

/** The start of a capture and what surrounds the marked frames, without routine packets. */
export function drawnAround(marked: number[]): ListOptions {
  const around = marked.map((frame): [number, number] => [frame - PAGE.aroundFinding, frame + PAGE.aroundFinding]);
  const where = (row: PacketRow): boolean => marked.includes(row.frame) || row.findings.length > 0 || !isRoutine(row);
  return { frames: [[1, PAGE.openingFrames], ...around], where, limit: PAGE.packets, details: true };
}

function isRoutine({ protocol, name }: PacketRow): boolean {
  return ["LOG", "TCP", "OTHER"].includes(protocol) || name === "Number Of Completed Packets" || name === "Empty PDU";
}

/** All terms must match. */
export function parseFilter(filter: string): Pick<ListOptions, "frames" | "wherePacket" | "where"> {
  const frames: [number, number][] = [];
  const packetTests: PacketTest[] = [];
  const rowTests: ((row: PacketRow) => boolean)[] = [];
  const terms = filter.toLowerCase().replace(/\bframes?[\s:]*(?=\d)/g, "frames:");
  for (const [, sign, phrase, word = ""] of terms.matchAll(/([-!]?)(?:["“']([^"”']*)["”']|([^\s,]+))/g)) {
    const wanted = sign === "";
    const range = /^(?:frames:(\d+)$|(?:frames:)?(\d+)(?:[-–]|\.\.)(\d*)$)/.exec(word);
    const test = packetTest(Object.hasOwn(ALIASES, word) ? ALIASES[word]! : word);
    if (range) {
      const [first, last] = [Number(range[1] ?? range[2]), Number(range[1] ?? (range[3] || Number.POSITIVE_INFINITY))];
      if (wanted) frames.push([first, last]);
      else rowTests.push(({ frame }) => frame < first || frame > last);
    } else if (test) packetTests.push((packet, findings) => test(packet, findings) === wanted);
    else rowTests.push((row) => textOf(row).includes(phrase ?? word) === wanted);
  }
  return {
    frames: frames.length > 0 ? frames : undefined,
    wherePacket: (packet, findings) => packetTests.every((test) => test(packet, findings)),
    where: rowTests.length > 0 ? (row) => rowTests.every((test) => test(row)) : undefined,
  };
}

function packetTest(word: string): PacketTest | undefined {
  const connection = /^(?:conn(?:ection)?[:=]|#)(\d+)$/.exec(word)?.[1];
  if (connection) return (packet) => packet.connection === Number(connection);
  if (word === "sent" || word === "received") return ({ direction }) => direction === word;
  if (word === "findings") return (_, findings) => findings.length > 0;
  if (Object.hasOwn(PROTOCOLS, word))
    return ({ layers }) => layers.some(({ protocol }) => PROTOCOLS[word]!.test(protocol));
  return undefined;
}

function textOf({ from, to, protocol, summary }: PacketRow): string {
  return `${from} ${to} ${protocol} ${summary}`.toLowerCase();
}
