/** Packets in words. */
import type { Remark } from "../../captures/journal.ts";
import type { DecodedPacket } from "../../services/captures/decode-packet.ts";
import type { CitedPacket, CitedPage } from "../../services/captures/reports.ts";
import type { Cited, CitedLayer, Clause } from "../../services/clauses.ts";
import { joined, noteLines, shortened } from "../../services/wording.ts";

export interface PacketList {
  packets: CitedPacket[];
  /** The `offset` of the next page, if there is one. */
  nextOffset?: number;
  notes: string[];
}

const MAX_PAGE_CHARS = 20_000;
const MAX_SUMMARY = 220;
const MAX_DETAIL_CHARS = 24_000;

export function renderDecoded({ layers, findings, notes }: DecodedPacket): string {
  return bounded([noteLines(notes), ...findings.map(remarkText), ...layers.map(layerText)]);
}

/** How many of the lines fit in an answer. */
export function fittingCount(lines: string[]): number {
  let size = 0;
  return lines.filter((line) => {
    size += line.length;
    return size <= MAX_PAGE_CHARS;
  }).length;
}

/** @param isBounded it must fit in an agent's answer */
export function packetList(page: CitedPage, offset: number, isBounded: boolean): PacketList {
  const packets = page.packets.slice(0, isBounded ? fittingCount(page.packets.map(packetLine)) : undefined);
  const hasMore = page.more || packets.length < page.packets.length;
  const searched = page.end ? `the capture's ${page.end.frames} frames` : "those frames";
  const remarks = packets.length > 0 ? [] : [`No packet matches in ${searched}.`];
  return { packets, nextOffset: hasMore ? offset + packets.length : undefined, notes: [...page.notes, ...remarks] };
}

export function renderPackets({ packets, nextOffset, notes }: PacketList): string {
  const more = nextOffset !== undefined && `More packets match: call again with offset ${nextOffset}.`;
  if (packets.some(({ layers }) => layers))
    return joined([bounded([noteLines(notes), ...packets.flatMap(packetInFull)]), more], "\n\n");
  return joined([
    noteLines(notes),
    packets.length > 0 && "frame seconds from → to protocol summary",
    ...packets.map(packetLine),
    more,
  ]);
}

function packetLine(packet: CitedPacket): string {
  const { frame, time, protocol, summary, findings } = packet;
  const line = joined([`${frame}`, time.toFixed(3), route(packet), protocol, shortened(summary, MAX_SUMMARY)], " ");
  return joined([
    line,
    ...findings.map(({ severity, text, clauses }) =>
      `  ${severity.toUpperCase()}: ${text} ${citations(clauses)}`.trimEnd(),
    ),
  ]);
}

export function route({ from, to }: CitedPacket): string {
  return from && to ? `${from} → ${to}` : from;
}

function packetInFull(packet: CitedPacket): string[] {
  const { frame, time, connection, findings, layers = [], hex = [] } = packet;
  const head = joined(
    [`Frame ${frame} at ${time.toFixed(6)} s`, route(packet), connection !== undefined && `connection ${connection}`],
    ", ",
  );
  return [head, ...findings.map(remarkText), ...layers.map(layerText), ...hex];
}

function remarkText({ severity, text, clauses }: Cited<Remark>): string {
  return joined([`${severity.toUpperCase()}: ${text}`, citations(clauses), quotation(clauses)]);
}

/** Further labels of the same fault are given bare. */
export function citations(clauses: Clause[]): string {
  return clauses.map(({ text, label }, index) => (index > 0 && label ? `[${label}]` : text)).join("; ");
}

export function quotation([clause]: Clause[]): string {
  return clause?.quote?.replace(/^/gm, "> ") ?? "";
}

function layerText({ protocol, name, subject, citation, fields, fieldsLeftOut, problem }: CitedLayer): string {
  const place = citation?.replace(/§.*/, "");
  const lines = fields.map((field) => {
    const short =
      place && field.citation?.startsWith(`${place}§`) ? field.citation.slice(place.length) : field.citation;
    return `  @${field.offset} ${field.name}: ${field.value}${field.meaning ? ` = ${field.meaning}` : ""}${short ? `  (${short})` : ""}`;
  });
  return joined([
    joined([`${protocol} ${name}`, subject, citation], " – "),
    ...lines,
    fieldsLeftOut !== undefined && `  … ${fieldsLeftOut} more fields`,
    problem && `  The packet ${problem}.`,
  ]);
}

function bounded(parts: string[]): string {
  const text = joined(parts, "\n\n");
  return text.length <= MAX_DETAIL_CHARS
    ? text
    : `${text.slice(0, text.lastIndexOf("\n", MAX_DETAIL_CHARS))}\n… cut here; --json gives it all.`;
}
