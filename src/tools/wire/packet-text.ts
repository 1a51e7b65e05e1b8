/** Packets in words. */
import type { Remark } from "../../captures/journal.ts";
import { tableText } from "../../model/pieces.ts";
import { AGENT, type Audience } from "../../services/audience.ts";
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

const COLUMNS = ["frame", "seconds", "from → to", "protocol", "summary"];
const FIELD_COLUMNS = ["offset", "field", "value", "clause"];
const MAX_PAGE_CHARS = 20_000;
const MAX_SUMMARY = 220;
const MAX_DETAIL_CHARS = 24_000;

export function renderDecoded({ layers, findings, notes }: DecodedPacket, audience: Audience): string {
  const fields = layers.map((layer) => layerText(layer, audience));
  return bounded([noteLines(notes), ...findings.map(remarkText), ...fields], audience);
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
  const packets = page.packets.slice(
    0,
    isBounded ? fittingCount(page.packets.map((packet) => packetLine(packet, AGENT))) : undefined,
  );
  const hasMore = page.more || packets.length < page.packets.length;
  const searched = page.end ? `the capture's ${page.end.frames} frames` : "those frames";
  const remarks = packets.length > 0 ? [] : [`No packet matches in ${searched}.`];
  return { packets, nextOffset: hasMore ? offset + packets.length : undefined, notes: [...page.notes, ...remarks] };
}

export function renderPackets({ packets, nextOffset, notes }: PacketList, audience: Audience): string {
  const more = nextOffset !== undefined && audience.hint(`More packets match: call again with offset ${nextOffset}.`);
  if (packets.some(({ layers }) => layers)) {
    const inFull = packets.flatMap((packet) => packetInFull(packet, audience));
    return joined([bounded([noteLines(notes), ...inFull], audience), more], "\n\n");
  }
  return joined([noteLines(notes), packets.length > 0 && packetLines(packets, audience), more]);
}

/** @param isFirst no part of the list has come before */
export function packetLines(packets: CitedPacket[], audience: Audience, isFirst = true): string {
  if (audience.isLaidOut) return tableText(COLUMNS, packets.flatMap(packetRows));
  return joined([isFirst && COLUMNS.join(" "), packets.map((packet) => packetLine(packet, audience)).join("\n")]);
}

function packetRows(packet: CitedPacket): string[][] {
  const { frame, time, protocol, summary, findings } = packet;
  return [
    [`${frame}`, time.toFixed(3), route(packet), protocol, summary],
    ...findings.map((finding) => [`${frame}`, "", "", "", findingLine(finding)]),
  ];
}

function findingLine({ severity, text, clauses }: Cited<Remark>): string {
  return `${severity.toUpperCase()}: ${text} ${citations(clauses)}`.trimEnd();
}

function packetLine(packet: CitedPacket, { most }: Audience): string {
  const { frame, time, protocol, summary, findings } = packet;
  const line = joined(
    [`${frame}`, time.toFixed(3), route(packet), protocol, shortened(summary, most(MAX_SUMMARY))],
    " ",
  );
  return joined([line, ...findings.map((finding) => `  ${findingLine(finding)}`)]);
}

export function route({ from, to }: CitedPacket): string {
  return from && to ? `${from} → ${to}` : from;
}

function packetInFull(packet: CitedPacket, audience: Audience): string[] {
  const { frame, time, connection, findings, layers = [], hex = [] } = packet;
  const head = joined(
    [`Frame ${frame} at ${time.toFixed(6)} s`, route(packet), connection !== undefined && `connection ${connection}`],
    ", ",
  );
  return [head, ...findings.map(remarkText), ...layers.map((layer) => layerText(layer, audience)), ...hex];
}

function remarkText({ severity, text, clauses }: Cited<Remark>): string {
  return joined([`${severity.toUpperCase()}: ${text}`, citations(clauses), quotation(clauses)]);
}

/** Further labels of the same fault are given bare. */
export function citations(clauses: Clause[]): string {
  return clauses.map(({ text, label }, index) => (index > 0 && label ? `[${label}]` : text)).join("; ");
}

/** A table's row is quoted as a line of Markdown. */
export function cellsOfQuote(quote: string): string[] | undefined {
  return /^\| (.*) \|$/.exec(quote)?.[1]?.split(" | ");
}

export function quotation([clause]: Clause[]): string {
  return clause?.quote?.replace(/^/gm, "> ") ?? "";
}

function layerText(
  { protocol, name, subject, citation, fields, fieldsLeftOut, problem }: CitedLayer,
  audience: Audience,
): string {
  const place = citation?.replace(/§.*/, "");
  const rows = fields.map((field) => {
    const short =
      place && field.citation?.startsWith(`${place}§`) ? field.citation.slice(place.length) : field.citation;
    return [`${field.offset}`, field.name, `${field.value}${field.meaning ? ` = ${field.meaning}` : ""}`, short ?? ""];
  });
  const lines =
    audience.isLaidOut && rows.length > 0
      ? [tableText(FIELD_COLUMNS, rows)]
      : rows.map(([offset, field, value, clause]) => `  @${offset} ${field}: ${value}${clause && `  (${clause})`}`);
  return joined([
    joined([`${protocol} ${name}`, subject, citation], " – "),
    ...lines,
    fieldsLeftOut !== undefined && `  … ${fieldsLeftOut} more fields`,
    problem && `  The packet ${problem}.`,
  ]);
}

function bounded(parts: string[], { most }: Audience): string {
  const text = joined(parts, "\n\n");
  return text.length <= most(MAX_DETAIL_CHARS)
    ? text
    : `${text.slice(0, text.lastIndexOf("\n", MAX_DETAIL_CHARS))}\n… cut here; --json gives it all.`;
}
