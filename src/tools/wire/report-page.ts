/** A capture as one HTML page. It has no script and loads nothing, and says so in its security policy. */
import type { Remark } from "../../captures/journal.ts";
import { WHOLE } from "../../services/audience.ts";
import type { CaptureReport } from "../../services/captures/reports.ts";
import type { Cited } from "../../services/clauses.ts";
import { pageHints } from "../command-hints.ts";
import {
  captureFacts,
  connectionHead,
  fileNameOf,
  limitsOf,
  NOTHING_CHECKED,
  peerText,
  tally,
  timeText,
} from "./analysis-text.ts";
import { linkLines } from "./link-text.ts";
import { cellsOfQuote } from "./packet-text.ts";
import { diagram } from "./report-diagram.ts";
import { type Content, html, Markup } from "./report-markup.ts";
import { plotFigure } from "./report-plots.ts";
import { REPORT_STYLE } from "./report-style.ts";

const MAX_PEERS = 40;

export function reportPage(report: CaptureReport): string {
  const { packets = [], findings, connections, peers, notes } = report;
  const name = fileNameOf(report.path);
  const held = Object.entries(report.protocols).map(([protocol, count]) => `${protocol} ${count}`);
  const { plots = [], limits = [] } = report.plots ?? {};
  const drawn = new Set(packets.map(({ frame }) => frame));
  const frameLinks = (frames: number[]): Content =>
    frames.map((frame, index) => [
      index > 0 && ", ",
      drawn.has(frame) ? html`<a href="#frame-${frame}">${frame}</a>` : frame,
    ]);
  const findingCards = findings.map(
    (finding) => html`<article class="finding ${finding.severity}">
<p class="where"><b>${finding.severity}</b> frame ${frameLinks(finding.frames)}${finding.count > finding.frames.length && ` (${finding.count} times)`}${
      finding.related.length > 0 && [" · see ", frameLinks(finding.related)]
    } · ${timeText(finding.time, report.start)}${finding.connections.length > 0 && ` · connection ${finding.connections.join(", ")}`}</p>
<p>${finding.text}</p>${clauses(finding)}</article>`,
  );
  const stories = connections.map(
    (connection) =>
      html`<li><b>${connectionHead(connection)}</b><br>${connection.story.join(" › ")}${(connection.link ? linkLines(connection.link) : []).map((line) => html`<br>${line}`)}</li>`,
  );
  const leftOut = report.connectionCount - connections.length;

  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name}</title><style>${new Markup(REPORT_STYLE)}</style></head><body>
<header><h1>${name}</h1><p class="quiet">${captureFacts(report)}. ${held.length > 0 && `Packets: ${held.join(", ")}.`}</p>
${[...limitsOf(report, WHOLE), ...notes.map(pageHints)].map((note) => html`<p class="notice">${note}</p>`)}</header>
<section id="findings"><h2>Findings <small>${tally(report)}</small></h2>${!report.isJudged && html`<p class="notice">${NOTHING_CHECKED}</p>`}${findingCards}</section>
<section id="connections"><h2>Connections <small>${report.connectionCount}</small></h2>
<ul>${stories}${leftOut > 0 && html`<li>${leftOut} more</li>`}</ul>
${peers.length > 0 && html`<p class="quiet">Peers: ${peers.slice(0, MAX_PEERS).map(peerText).join(", ")}${peers.length > MAX_PEERS && ", and more"}</p>`}</section>
${plots.length > 0 && html`<section id="plots"><h2>Plots <small>${plots.length}</small></h2>${limits.length > 0 && html`<p class="notice">${limits.join(" ")} <code>specwire ui</code> has the filters.</p>`}<div class="plots">${plots.map(plotFigure)}</div></section>`}
<section id="sequence"><h2>Sequence <small>${drawn.size} of ${report.frames} frames</small></h2>
<p class="quiet">The start of the capture and the frames around each finding, without acknowledgements and log records. Open a row for its fields. Keys and passwords are masked.</p>
${diagram(packets)}</section>
</body></html>
`.text;
}

function clauses({ clauses: all }: Cited<Remark>): Markup {
  const quote = all[0]?.quote;
  return html`${quote && html`<blockquote>${cellsOfQuote(quote)?.join(" · ") ?? quote}</blockquote>`}<p class="quiet">${all.map(({ text }) => text).join("; ")}</p>`;
}
