/** Chooses the packets of a list, and those of the HTML page. */
import type { ListOptions, PacketFilter, PacketRow } from "./list.ts";
import type { Packet } from "./packet.ts";
import { PROTOCOLS } from "./registry.ts";

/** All that a typed filter asks of a packet, beside its frame and its text. Many packets are alike in it. */
export interface Traits extends Pick<Packet, "direction" | "connection" | "isRoutine"> {
  layers: { protocol: string }[];
}

type TraitsTest = (packet: Traits, findings: unknown[]) => boolean;

export interface TypedFilter extends PacketFilter {
  wherePacket: TraitsTest;
}

type FrameRange = [first: number, last: number];

const ALIASES: Record<string, string> = { tx: "sent", rx: "received", errors: "findings" };

/** What keeps the HTML page small enough for a browser, whatever the capture's size. */
const PAGE = { openingFrames: 3000, aroundFinding: 8, packets: 5000 };

/** The start of a capture and what surrounds the marked frames, without routine packets. */
export function drawnAround(marked: number[], frameCount: number): ListOptions {
  const around = marked.map((frame): FrameRange => [frame - PAGE.aroundFinding, frame + PAGE.aroundFinding]);
  const wherePacket: PacketFilter["wherePacket"] = ({ isRoutine }, findings, frame) =>
    !isRoutine || findings.length > 0 || marked.includes(frame);
  // The numbers of a text log may begin anywhere.
  const last = frameCount <= PAGE.openingFrames ? Number.POSITIVE_INFINITY : PAGE.openingFrames;
  return { ...withinFrames([[1, last], ...around]), wherePacket, limit: PAGE.packets, details: true };
}

/** Such a filter is right only with hindsight. */
export function asksForFindings(filter: string): boolean {
  return /\b(?:findings|errors)\b/i.test(filter);
}

/** All terms must match. */
export function parseFilter(filter: string): TypedFilter {
  const [frames, otherFrames]: [FrameRange[], FrameRange[]] = [[], []];
  const traitsTests: TraitsTest[] = [];
  const rowTests: ((row: PacketRow) => boolean)[] = [];
  const terms = filter.toLowerCase().replace(/\bframes?[\s:]*(?=\d)/g, "frames:");
  for (const [, sign, phrase, word = ""] of terms.matchAll(/([-!]?)(?:["“']([^"”']*)["”']|([^\s,]+))/g)) {
    const wanted = sign === "";
    const range = /^(?:frames:(\d+)$|(?:frames:)?(\d+)(?:[-–]|\.\.)(\d*)$)/.exec(word);
    const choices = word.split("|").map(traitsTest);
    if (range) {
      const [first, last] = [Number(range[1] ?? range[2]), Number(range[1] ?? (range[3] || Number.POSITIVE_INFINITY))];
      (wanted ? frames : otherFrames).push([first, last]);
    } else if (choices.every((test) => test !== undefined))
      traitsTests.push((packet, findings) => choices.some((test) => test(packet, findings)) === wanted);
    else rowTests.push((row) => textOf(row).includes(phrase ?? word) === wanted);
  }
  return {
    ...withinFrames(frames, otherFrames),
    wherePacket: (packet, findings) => traitsTests.every((test) => test(packet, findings)),
    where: rowTests.length > 0 ? (row) => rowTests.every((test) => test(row)) : undefined,
  };
}

/** @param ranges none stands for all frames */
function withinFrames(ranges: FrameRange[], except: FrameRange[] = []): PacketFilter {
  if (ranges.length + except.length === 0) return {};
  const wanted: FrameRange[] = ranges.length > 0 ? ranges : [[0, Number.POSITIVE_INFINITY]];
  const isIn = (some: FrameRange[], frame: number): boolean =>
    some.some((range) => frame >= range[0] && frame <= range[1]);
  return {
    firstFrame: Math.min(...wanted.map(([first]) => first)),
    lastFrame: Math.max(...wanted.map(([, last]) => last)),
    hasFrame: (frame) => isIn(wanted, frame) && !isIn(except, frame),
  };
}

function traitsTest(typed: string): TraitsTest | undefined {
  const word = Object.hasOwn(ALIASES, typed) ? ALIASES[typed]! : typed;
  const connection = /^(?:conn(?:ection)?[:=]|#)(\d+)$/.exec(word)?.[1];
  if (connection) return (packet) => packet.connection === Number(connection);
  if (word === "sent" || word === "received") return ({ direction }) => direction === word;
  if (word === "findings") return (_, findings) => findings.length > 0;
  if (word === "routine") return ({ isRoutine = false }, findings) => isRoutine && findings.length === 0;
  const named = /^protocol:(\w+)$/.exec(word)?.[1];
  const ids = named
    ? [named.toUpperCase()]
    : PROTOCOLS.filter(({ filters }) => filters.includes(word)).map(({ id }) => id);
  return ids.length > 0 ? ({ layers }) => layers.some(({ protocol }) => ids.includes(protocol)) : undefined;
}

function textOf({ from, to, protocol, summary }: PacketRow): string {
  return `${from} ${to} ${protocol} ${summary}`.toLowerCase();
}
