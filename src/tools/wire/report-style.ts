export const REPORT_STYLE = `
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --quiet: #59636e; --line: #d5dae0; --shade: #f4f6f8;
  --violation: #8f2bb5; --error: #c4202b; --warning: #946200; --note: #1a66c2; }
@media (prefers-color-scheme: dark) { :root { --paper: #14181d; --ink: #e3e8ee; --quiet: #9aa5b1; --line: #39424d;
  --shade: #1e242b; --violation: #d79bf5; --error: #ff8a8f; --warning: #e5b74d; --note: #7db7ff; } }
body { max-width: 76rem; margin: 0 auto; padding: 1rem 1.25rem 4rem; background: var(--paper); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: .5rem 0 0; font-size: 1.5rem; }
h2 { margin: 1.75rem 0 .5rem; font-size: 1.15rem; }
p { margin: .3rem 0; }
a { color: var(--note); }
ul { margin: 0; padding: 0; list-style: none; }
li { margin: .5rem 0; }
small, .quiet { color: var(--quiet); font-size: .85rem; font-weight: normal; }
.notice { color: var(--warning); }
.violation { --tone: var(--violation); } .error { --tone: var(--error); }
.warning { --tone: var(--warning); } .note { --tone: var(--note); }
.finding { margin: .6rem 0; padding: .3rem .9rem; border-left: 4px solid var(--tone); background: var(--shade); }
.where { font-size: .85rem; }
.where b { margin-right: .4rem; color: var(--tone); text-transform: uppercase; }
blockquote { margin: .4rem 0; padding-left: .8rem; border-left: 2px solid var(--line); font-family: Georgia, serif;
  white-space: pre-wrap; }
.lanes, summary { display: flex; }
.lanes { position: sticky; top: 0; z-index: 1; padding: .4rem 0; border-bottom: 1px solid var(--line);
  background: var(--paper); font-size: .85rem; font-weight: 600; }
.lanes .track { display: flex; }
.lanes .track span { flex: 1; text-align: center; }
.when { display: flex; flex: 0 0 7rem; justify-content: space-between; box-sizing: border-box; padding-right: .6rem;
  font-size: .8rem; font-variant-numeric: tabular-nums; }
.when i { color: var(--quiet); font-style: normal; }
.track { flex: 1; min-width: 0; }
.packet { scroll-margin-top: 8rem; }
summary { align-items: baseline; cursor: pointer; }
summary:hover, .packet:target summary { background: var(--shade); }
.packet:target { outline: 2px solid var(--tone, var(--note)); }
summary .track { padding: 2px 0 5px; background:
  linear-gradient(90deg, transparent calc(50% - 1px), var(--line) 0 calc(50% + 1px), transparent 0) 0 0 /
  calc(100% / var(--lanes)) 100%; }
.label { display: block; overflow: hidden; padding-left: .7rem; font-size: .8rem; text-overflow: ellipsis;
  white-space: nowrap; }
.label b { color: var(--tone, var(--quiet)); }
.arrow { display: block; position: relative; height: 2px; background: var(--tone, var(--quiet)); }
.arrow::after { content: ""; position: absolute; top: -4px; border: 5px solid transparent; }
.right::after { right: -5px; border-left: 9px solid var(--tone, var(--quiet)); }
.left::after { left: -5px; border-right: 9px solid var(--tone, var(--quiet)); }
.flag { display: block; margin-top: .4rem; padding: .15rem .6rem; background: var(--shade); color: var(--tone);
  font-size: .85rem; }
.detail { margin: .3rem 0 .8rem; padding: .4rem .9rem; overflow-x: auto; background: var(--shade); font-size: .85rem; }
table { width: 100%; margin: .5rem 0; border-collapse: collapse; table-layout: fixed; }
caption { text-align: left; }
td { padding: .1rem .6rem .1rem 0; border-top: 1px solid var(--line); vertical-align: top; }
td:first-child { width: 2.5rem; color: var(--quiet); }
`;
