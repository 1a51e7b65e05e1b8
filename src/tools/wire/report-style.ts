import { SEQUENCE_STYLE } from "./sequence-style.ts";

/** It keeps to CSS that old browsers and mail programs know, and is light on paper. */
export const REPORT_STYLE = `
:root { color-scheme: light dark; --surface: #fff; --panel: #f7f8fa; --text: #1c2229; --muted: #59636f; --line: #e1e5ea;
  --line-strong: #c3cad3; --blue: #1f5fbf; --orange: #b04e00; --green: #0b7261; --violet: #8440b8; --pink: #b0295f;
  --olive: #606a12; --red: #b3261e; --amber: #835400; }
@media screen and (prefers-color-scheme: dark) { :root { --surface: #16191e; --panel: #1b1f25; --text: #e2e6eb;
  --muted: #9ba5b2; --line: #2c323b; --line-strong: #444c58; --blue: #84b3ff; --orange: #ffab66; --green: #5fd0ba;
  --violet: #cfa0f5; --pink: #ff92b9; --olive: #c2cd63; --red: #ff968c; --amber: #eabd60; } }
* { box-sizing: border-box; }
body { max-width: 80rem; margin: 0 auto; padding: 1rem 1.25rem 4rem; background: var(--surface); color: var(--text);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: .5rem 0 0; font-size: 1.4rem; }
h2 { margin: 1.5rem 0 .5rem; font-size: 1.1rem; break-after: avoid; }
p { margin: .25rem 0; }
a { color: var(--blue); }
ul { margin: 0; padding: 0; list-style: none; }
li { margin: .5rem 0; }
small, .quiet { color: var(--muted); font-size: 12px; font-weight: normal; }
.notice { color: var(--amber); font-size: 13px; }
.violation { --tone: var(--violet); } .error { --tone: var(--red); }
.warning { --tone: var(--amber); } .note { --tone: var(--blue); }
.finding { margin: .5rem 0; padding: .3rem .9rem; border-left: 3px solid var(--tone); background: var(--panel); }
.where { font-size: 12px; }
.where b { margin-right: .4rem; color: var(--tone); text-transform: uppercase; }
blockquote { margin: .4rem 0; padding-left: .8rem; border-left: 2px solid var(--line-strong); white-space: pre-wrap; }
.finding, figure, summary { break-inside: avoid; }

.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 28rem), 1fr)); gap: 1rem 2rem; }
figure > p { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
figure { display: grid; grid-template-rows: auto auto 1fr; margin: 0; }
figcaption { display: flex; flex-wrap: wrap; align-content: start; gap: 0 1rem; font-size: 12px; }
figcaption i { font-style: normal; }
svg text { fill: var(--muted); font-size: 11px; }
svg path { fill: none; stroke: currentcolor; stroke-width: 1.5; stroke-linejoin: round; }
svg .grid { stroke: var(--line); stroke-width: 1; }
svg .dots { stroke-width: 4; stroke-linecap: round; }
.series-1 { color: var(--blue); } .series-2 { color: var(--orange); } .series-3 { color: var(--green); }
.series-4 { color: var(--violet); } .series-5 { color: var(--pink); } .series-6 { color: var(--olive); }
${SEQUENCE_STYLE}
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
td { padding: 0; }
.diagram > thead { position: sticky; top: 0; z-index: 1; background: var(--surface); }
.lanes, summary { display: grid; grid-template-columns: 6.5rem minmax(0, calc(var(--gaps) * 230px + 128px)) minmax(14rem, 1fr); }
.lanes { padding: .4rem 0; border-bottom: 1px solid var(--line-strong); }
.when { display: flex; align-items: center; justify-content: space-between; gap: .3rem; font-size: 12px;
  font-variant-numeric: tabular-nums; white-space: nowrap; }
.when i { color: var(--muted); font-style: normal; }
.packet { scroll-margin-top: 8rem; }
summary { cursor: pointer; }
summary::-webkit-details-marker { display: none; }
summary:hover, .packet:target summary { background: var(--panel); }
.packet:target { outline: 2px solid var(--tone, var(--blue)); }
.comment { align-self: center; padding: 3px 0; color: var(--muted); font-size: 12px; line-height: 16px; }
.comment span { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
.flag { grid-column: 2 / -1; padding: .2rem .6rem; border-left: 3px solid var(--tone); background: var(--panel); font-size: 13px; }
.detail { margin: .3rem 0 .8rem; padding: .4rem .9rem; overflow-x: auto; background: var(--panel); font-size: 13px; }
.detail table { margin: .5rem 0; }
caption { text-align: left; }
.detail td { padding: .1rem .6rem .1rem 0; border-top: 1px solid var(--line); vertical-align: top; }
.detail td:first-child { width: 2.5rem; color: var(--muted); }
@media screen and (max-width: 900px) {
  .lanes, summary { grid-template-columns: 6.5rem minmax(0, 1fr); }
  .diagram { min-width: calc(var(--gaps) * 110px + 220px); }
  .comment { display: none; }
}
@media print { :root { color-scheme: light; } body { padding: 0; zoom: .7; } .diagram > thead { position: static; } }
`;
