/** The sequence diagram of the HTML page. A row opens to its fields and bytes. */
import { commentOf, lanesOf, rowOf } from "../../captures/views/sequence.ts";
import type { CitedPacket } from "../../services/captures/reports.ts";
import type { CitedLayer } from "../../services/clauses.ts";
import { shortened } from "../../services/wording.ts";
import { route } from "./packet-text.ts";
import { html, type Markup } from "./report-markup.ts";

const MAX_COMMENT_CHARS = 200;

export function diagram(packets: CitedPacket[]): Markup {
  const lanes = lanesOf(packets);
  const rows = packets.map((packet, index) => packetRow(packet, lanes, packets[index - 1]?.frame !== packet.frame));
  // A table's head is repeated on each printed page.
  return html`<table class="diagram" role="presentation" style="--gaps:${lanes.length - 1}"><thead><tr><td>
<div class="lanes"><span class="when">frame<i>s</i></span><span class="sequence-track">${lanes.map((lane) => html`<span class="sequence-lane"><span>${lane}</span></span>`)}</span></div>
<tbody><tr><td>${rows}</table>`;
}

function packetRow(packet: CitedPacket, lanes: string[], beginsFrame: boolean): Markup {
  const { frame, time, protocol, name, findings, layers = [], hex = [] } = packet;
  const { cells, needsRoute } = rowOf(packet, lanes);
  const track = cells.map(
    ({ classes, holdsLabel }) =>
      html`<span class="sequence-cell ${classes}">${holdsLabel && html`<span class="sequence-label">${name}</span>`}</span>`,
  );
  const comment = shortened(commentOf(packet, needsRoute && route(packet)), MAX_COMMENT_CHARS);
  return html`<details class="packet ${findings[0]?.severity}"${beginsFrame && html` id="frame-${frame}"`}><summary>
<span class="when">${frame}<i>${time.toFixed(3)}</i></span><span class="sequence-track">${track}</span>
<span class="comment"><span><b>${protocol}</b> ${comment}</span></span>${findings.map(({ text }) => html`<span class="flag">${text}</span>`)}</summary>
<div class="detail"><p class="quiet">${route(packet)}</p>${layers.map(layerTable)}${hex.map((dump) => html`<pre>${dump}</pre>`)}</div></details>`;
}

function layerTable({ protocol, name, subject, citation, fields, problem }: CitedLayer): Markup {
  const rows = fields.map(
    (field) =>
      html`<tr><td>${field.offset}<td>${field.name}<td><code>${field.value}</code><td>${field.meaning}<td class="quiet">${field.citation !== citation && field.citation}`,
  );
  return html`<table><caption><b>${protocol} ${name}</b> ${subject} <span class="quiet">${citation}</span></caption>${rows}</table>${problem && html`<p class="notice">The packet ${problem}.</p>`}`;
}
