/** An analysis in words. For an agent, its size does not depend on the capture's. */

import type { GapKind } from "../../captures/coverage.ts";
import type { Peer } from "../../captures/journal.ts";
import type { ConnectionSummary } from "../../captures/summary.ts";
import { quoted } from "../../protocols/field.ts";
import { AGENT, type Audience } from "../../services/audience.ts";
import type { CaptureReport } from "../../services/captures/reports.ts";
import { count, joined, shortened } from "../../services/wording.ts";
import { linkLines } from "./link-text.ts";
import { citations, quotation } from "./packet-text.ts";

type CitedFinding = CaptureReport["findings"][number];

export const NOTHING_CHECKED = "Nothing was checked: no Bluetooth or MQTT packet could be read and judged.";

const MAX_CHARS = 6000;
/** In characters. The findings get all that these leave. `story` is for each connection, `closing` for the last line. */
const ROOM = {
  notes: 700,
  peers: 450,
  connections: 1700,
  links: 900,
  story: 520,
  closing: 160,
  evidence: 140,
  unread: 400,
};
/** So many of the worst findings are quoted before any other is listed. */
const ALWAYS_QUOTED = 3;

/** How to see what did not fit. */
const HINTS = {
  links: 'The view "connections" gives the settings, throughput and response times of each.',
  connections: "`filter` conn:N lists the packets of one",
};

const GAP_WORDS: Record<GapKind, string> = {
  filtered: "is filtered",
  "one direction": "holds one direction only",
  removed: "lacks frames",
  cut: "has records that are cut short",
  sniffed: "was sniffed",
  "begun late": "begins late",
  "ended early": "ends early",
};
/** The years 2000 to 2100. Outside them a clock was not set, or counts from a device's start. */
const CLOCK = { from: 946_684_800, to: 4_102_444_800 };

export function renderAnalysis(report: CaptureReport, audience = AGENT): string {
  const { most } = audience;
  const opening = joined([
    overview(report),
    ...limitsOf(report, audience),
    report.frames > 0 && report.unread.length === 0 && "Not understood: nothing.",
    fitting(
      report.notes.map((note) => `Note: ${note}`),
      most(ROOM.notes),
    ).join("\n"),
  ]);
  const before = joined(
    [opening, peersText(report.peers, most(ROOM.peers)), connectionsText(report, audience)],
    "\n\n",
  );
  return `${before}\n\n${findingsText(report, most(MAX_CHARS) - before.length - 2)}`;
}

export function fileNameOf(path: string): string {
  return path.split(/[/\\]/).at(-1)!;
}

/** "btsnoop, Bluetooth HCI; 23 frames in 6.3 s" */
export function captureFacts({ format, links, frames, start, duration }: CaptureReport): string {
  const kind = shortened(joined([format, ...links], ", "), 200);
  const clock = hasClock(start) ? `, from ${dateText(start).slice(0, 19)} UTC` : "";
  return `${kind}; ${count(frames, "frame")} in ${duration.toFixed(1)} s${clock}`;
}

function overview(report: CaptureReport): string {
  const { path, protocols } = report;
  const held = Object.entries(protocols).map(([protocol, packets]) => `${protocol} ${packets}`);
  return joined([
    `${shortened(fileNameOf(path), 100)}: ${captureFacts(report)}.`,
    held.length > 0 && `Packets: ${held.join(", ")}.`,
  ]);
}

/** What the capture cannot show, and what was not understood of it. */
export function limitsOf({ gaps, withheld, unread }: CaptureReport, { most } = AGENT): string[] {
  const said = gaps.map(({ kind, evidence }) => `${GAP_WORDS[kind]} (${shortened(evidence, most(ROOM.evidence))})`);
  const kinds = unread.map(
    ({ what, count: times, frames: first }) =>
      `${what}: ${times} (${framesText(first)}${times > first.length ? "…" : ""})`,
  );
  const shown = fitting(kinds, most(ROOM.unread));
  const rest = kinds.length > shown.length ? `; ${count(kinds.length - shown.length, "more kind")}` : "";
  return [
    said.length > 0 && `This capture ${said.join("; it ")}.`,
    withheld > 0 && `Left out: ${count(withheld, "finding")} that would rest on packets that it may lack.`,
    kinds.length > 0 && `Not understood: ${shown.join("; ")}${rest}.`,
  ].filter((line) => line !== false);
}

function framesText(frames: number[]): string {
  return `${frames.length > 1 ? "frames" : "frame"} ${frames.join(", ")}`;
}

/** "14:03:22.120", or the seconds since the first frame if the capture's clock tells no time of day. */
export function timeText(time: number, start: number): string {
  return hasClock(start) && hasClock(time) ? dateText(time).slice(11, 23) : `${(time - start).toFixed(3)} s`;
}

/** "2026-01-02 14:03:22.120", if the clock tells a date. */
export function clockText(time: number): string | undefined {
  return hasClock(time) ? dateText(time).slice(0, 23) : undefined;
}

function hasClock(time: number): boolean {
  return time > CLOCK.from && time < CLOCK.to;
}

function dateText(time: number): string {
  return new Date(Math.round(time * 1000)).toISOString().replace("T", " ");
}

export function peerText({ address, name, role }: Peer): string {
  return `${address}${name ? ` ${quoted(name, 40)}` : ""} (${role})`;
}

function peersText(peers: Peer[], room: number): string {
  const shown = fitting(peers.map(peerText), room);
  return peers.length === 0 ? "" : `Peers: ${shown.join(", ")}${peers.length > shown.length ? ", and more" : ""}`;
}

export function connectionHead({ id, label, firstFrame, lastFrame }: ConnectionSummary): string {
  return `${id}. ${label}, frames ${firstFrame}–${lastFrame}`;
}

/** Those with the worst findings are the last to be left out. */
export function connectionsText(
  { connections, connectionCount, findings }: Pick<CaptureReport, "connections" | "connectionCount" | "findings">,
  { most, hint }: Audience,
  hints = HINTS,
): string {
  if (connectionCount === 0) return "";
  const troubled = findings.flatMap((finding) => finding.connections[0] ?? []);
  const rank = ({ id }: ConnectionSummary): number => (troubled.includes(id) ? troubled.indexOf(id) : troubled.length);
  const ranked = connections.toSorted((a, b) => rank(a) - rank(b));
  const textOf = (connection: ConnectionSummary): string => {
    const steps = shortened(connection.story.slice(0, -1).join("; "), most(ROOM.story));
    return `${connectionHead(connection)}\n   ${joined([steps, connection.story.at(-1)], "; ")}.`;
  };
  const shown = ranked.slice(0, fitting(ranked.map(textOf), most(ROOM.connections)).length);
  const linkTexts = shown.map(({ link }) => (link ? linkLines(link) : []).map((line) => `\n   ${line}`).join(""));
  const links = new Map(fitting(linkTexts, most(ROOM.links)).map((text, index) => [shown[index], text]));
  shown.sort((a, b) => a.id - b.id);
  const rest = connectionCount - shown.length;
  return joined([
    `Connections (${connectionCount}):`,
    ...shown.map((connection) => textOf(connection) + (links.get(connection) ?? "")),
    links.size < shown.length && hints.links,
    rest > 0 && hint(`${rest} more; ${hints.connections}.`),
  ]);
}

export function tally({ totals }: Pick<CaptureReport, "totals">): string {
  const { violation, error, warning, note } = totals;
  return [count(violation, "violation"), count(error, "error"), count(warning, "warning"), count(note, "note")].join(
    ", ",
  );
}

function findingsText(report: CaptureReport, room: number): string {
  const { findings } = report;
  const head = `Findings: ${tally(report)}.`;
  const textOf = (finding: CitedFinding, quotes: boolean): string =>
    joined([
      `${findingHead(finding, report.start)}: ${finding.text}`,
      citations(finding.clauses),
      quotes && quotation(finding.clauses),
    ]);
  let left = room - head.length - ROOM.closing;
  const texts = fitting(
    findings.map((finding, index) => textOf(finding, index < ALWAYS_QUOTED)),
    left,
  );
  left -= texts.reduce((sum, text) => sum + text.length + 2, 0);
  for (let index = ALWAYS_QUOTED; index < texts.length; index++) {
    const full = textOf(findings[index]!, true);
    const growth = full.length - texts[index]!.length;
    if (growth <= left) [texts[index], left] = [full, left - growth];
  }
  const rest = findings.length - texts.length;
  const closing =
    rest > 0 &&
    `${count(rest, "more finding")} did not fit: list_capture_packets with filter "findings" or --json gives them.`;
  return joined([head, ...texts, closing], "\n\n");
}

/** "ERROR in frame 64 (see 50) at 14:03:22.120, connection 1" */
export function findingHead(
  { severity, time, frames, related, count: times, connections }: CitedFinding,
  start: number,
): string {
  const asides = joined(
    [times > frames.length && `${times} times in all`, related.length > 0 && `see ${related.join(", ")}`],
    "; ",
  );
  const whose =
    connections.length > 0
      ? `, ${connections.length > 1 ? "connections" : "connection"} ${connections.join(", ")}`
      : "";
  return `${severity.toUpperCase()} in ${framesText(frames)}${asides ? ` (${asides})` : ""} at ${timeText(time, start)}${whose}`;
}

/** The first texts that fit, with two characters between them. */
export function fitting(texts: string[], room: number): string[] {
  let size = 0;
  return texts.filter((text) => {
    size += text.length + 2;
    return size <= room;
  });
}
