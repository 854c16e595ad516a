/** The page's style sheet. It follows the reader's light or dark setting, and uses the fonts that they have. */
export const STYLE = `
:root {
  --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --line: #dadee4; --ink: #1c2128; --soft: #59626e;
  --old: #873f00; --now: #134db0;
  --red: #b91c2c; --pink: #a81e6e; --amber: #855600; --violet: #6639ba; --teal: #0b6670; --green: #166c33;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1318; --card: #181d24; --well: #222832; --line: #343c48; --ink: #e6eaf0; --soft: #a2acb9;
    --old: #f5a85a; --now: #85b6ff;
    --red: #ff8b8b; --pink: #f78fcb; --amber: #e6bb4f; --violet: #c3a6ff; --teal: #62cfd9; --green: #66d187;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 68rem; margin: 0 auto; padding: 1.25rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; overflow-wrap: anywhere;
  -webkit-text-size-adjust: 100%;
}
h1 { margin: .1rem 0 .6rem; color: var(--tone); font-size: clamp(1.3rem, 4vw, 1.75rem); line-height: 1.2; }
h2 { margin: 2rem 0 .4rem; font-size: 1.25rem; }
h3 { margin: 0; font-size: 1.1rem; }
h4 { margin: 1.5rem 0 .5rem; font-size: 1rem; }
p, ul { margin: .5rem 0; }
ul { padding-left: 1.25rem; }
a { color: var(--now); text-underline-offset: .15em; }
h3 a { color: inherit; text-decoration-color: var(--line); }
code, pre { font: .87em/1.45 var(--mono); }
p code, li > code, .said code { padding: .1em .35em; border-radius: 4px; background: var(--well); }
small, .note, .kicker, .extent, figcaption, dt, output { color: var(--soft); font-size: .87rem; font-weight: 400; }
.block { display: block; }
:focus-visible { outline: 2px solid var(--now); outline-offset: 2px; }
button, input {
  min-height: 2rem; padding: .2rem .65rem; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit;
}
button, summary { cursor: pointer; }
button:hover, .scenario > summary:hover { background: var(--well); }
button[aria-disabled="true"] { opacity: .4; cursor: default; }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1.25rem; margin-top: 1rem; }
footer { margin-top: 2rem; border-top: 1px solid var(--line); }

.violation, .failed { --tone: var(--red); }
.collapse { --tone: var(--pink); }
.weakened, .waiting, .open, .known { --tone: var(--amber); }
.drift { --tone: var(--violet); }
.new { --tone: var(--teal); }
.same, .passed, .held, .met { --tone: var(--green); }
span.old, th.old, .old > small { color: var(--old); }
b.now, th.now, .now > small { color: var(--now); }
.badge {
  display: inline-block; min-width: 5.6rem; padding: .05rem .5rem; border-radius: 1rem; color: var(--tone);
  background: color-mix(in srgb, var(--tone) 13%, transparent);
  font-size: .8rem; font-weight: 600; text-align: center; vertical-align: .08em; white-space: nowrap;
}
.result { color: var(--tone); font-weight: 600; white-space: nowrap; }

.verdict, .card, .scenarios { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.verdict, .card { padding: 1rem 1.25rem; }
.verdict { border-color: color-mix(in srgb, var(--tone) 45%, var(--card)); background: color-mix(in srgb, var(--tone) 5%, var(--card)); }
.card { margin: 1rem 0; }
.patch-note { padding: .4rem 0; border-top: 1px solid var(--line); overflow-wrap: anywhere; }
.patch-note.inferred { padding-left: .6rem; border-left: 3px dotted var(--line); }
.patch-note p { margin: .2rem 0; }
.kicker { margin: 0; }
.counts { display: flex; flex-wrap: wrap; gap: .4rem; padding: 0; list-style: none; }
.counts .badge { padding-inline: .8rem; font-size: .9rem; }
.callout { padding: .5rem .75rem; border-radius: 6px; background: color-mix(in srgb, var(--amber) 13%, transparent); }
.command { display: flex; gap: .5rem; align-items: center; margin: .5rem 0; padding: .3rem .3rem .3rem .75rem; border-radius: 8px; background: var(--well); }
.verdict .command { background: color-mix(in srgb, var(--tone) 8%, transparent); }
.command code { flex: 1; max-height: 9em; overflow-y: auto; white-space: pre-wrap; }
.command button { flex: none; font-size: .8rem; }
.findings { padding: 0; list-style: none; }
.findings > li { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 0 .75rem; align-items: baseline; margin: .35rem 0; }
.shown { grid-column: 2; }
.fold { margin: .4rem 0; }
.fold > summary { width: fit-content; padding: .15rem 0; color: var(--now); }

.controls, .steps { display: flex; gap: .35rem; align-items: flex-start; }
.controls { position: sticky; top: 0; padding-block: .25rem; background: var(--card); }
.controls button { flex: none; }
/* One row, however long the line, so that the state stays right below. */
.steps { position: relative; min-width: 0; margin-left: .4rem; overflow-x: auto; scrollbar-width: thin; }
.steps button { font: .85rem var(--mono); white-space: nowrap; outline-offset: -2px; }
.steps [aria-current="step"] { border-color: var(--ink); background: var(--ink); color: var(--card); }
.steps small { color: inherit; font-size: .7rem; opacity: .75; }
.place { margin: .6rem 0 .1rem; color: var(--soft); font-size: .87rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; border-bottom: 1px solid var(--line); font-weight: 400; text-align: left; vertical-align: top; }
thead th { color: var(--soft); font-size: .8rem; font-weight: 600; }
.state { width: 100%; table-layout: fixed; font-size: .87rem; }
.state thead th:first-child { width: 22%; }
.state tbody > tr > * { padding-block: .15rem; }
.state td { font-family: var(--mono); white-space: pre-wrap; }
.state .still, .was { color: var(--soft); }
.state .differs { background: var(--well); }
.state .differs > th, .drawn.differs > p { font-weight: 700; }
.drawn { margin-bottom: .6rem; font-size: .87rem; }
.drawn > p { margin: .2rem 0; }
.drawn.still { color: var(--soft); }
mark { border-radius: 3px; background: color-mix(in srgb, currentColor 17%, transparent); font-weight: 700; }
.old mark { color: var(--old); }
.now mark { color: var(--now); }
.boards { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 19rem), 1fr)); gap: .4rem 1.2rem; }
.boards pre { margin: 0; overflow-x: auto; font-size: 1em; }
.boards:has(.grid) { display: flex; flex-wrap: wrap; }
.boards > div { min-width: 0; max-width: 100%; }
.grid { width: fit-content; max-width: 100%; overflow-x: auto; font-family: var(--mono); white-space: nowrap; }
.grid > div { display: table-row; }
.grid span { display: table-cell; min-width: 2.1em; padding: .15em .3em; border: 2px solid var(--card); background: var(--page); text-align: center; }
.grid mark { display: block; margin: -.15em -.3em; padding: .15em .3em; }
.downloads { display: flex; flex-wrap: wrap; gap: .4rem 1.25rem; padding: 0; list-style: none; }
.boards small { display: block; font: 600 .75rem system-ui, sans-serif; }

.scenario + .scenario { border-top: 1px solid var(--line); }
.scenario > summary { display: flex; flex-wrap: wrap; gap: 0 .75rem; align-items: baseline; padding: .5rem 1rem; border-radius: 9px; outline-offset: -2px; }
.scenario > summary::-webkit-details-marker { display: none; }
.scenario > summary::before { width: .6rem; color: var(--soft); content: "▸" / ""; }
.scenario[open] > summary::before { content: "▾" / ""; }
.scenario h3 { flex: 1 1 8rem; font-size: 1rem; font-weight: 500; }
.scenario[open] h3 { font-weight: 700; }
.body { padding: 0 1.25rem 1.25rem; }
.body h4 { padding-top: 1rem; border-top: 1px solid var(--line); }
.totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .5rem; margin: .5rem 0; }
.totals div { padding: .5rem .75rem; border-radius: 8px; background: var(--well); }
dd { margin: 0; }
.totals dd { font-size: 1.1rem; }
dd > .old, dd > .now, .figures .old, .figures .now { display: inline-block; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 23rem), 1fr)); gap: 1.25rem 2.5rem; margin: 1rem 0; }
figure { display: grid; grid-row: span 2; grid-template-rows: subgrid; gap: .25rem; margin: 0; break-inside: avoid; }
figcaption b { display: block; color: var(--ink); font-size: .93rem; font-weight: 600; }
.chart { display: block; width: 100%; max-width: 28rem; height: auto; }
.scroll { margin: .5rem 0; overflow-x: auto; font-size: .9rem; }
.figures { min-width: min(100%, 28rem); }
.figures td, .figures thead th + th { text-align: right; }
.figures td, .figures thead { overflow-wrap: normal; }
.figures tbody th { min-width: 5rem; }
.words { width: 100%; }
.words td .old, .words td .now { white-space: nowrap; }
.words thead { white-space: nowrap; }
.glossary { display: grid; grid-template-columns: auto 1fr; gap: .3rem 1rem; align-items: baseline; }
.glossary dt { color: inherit; font-weight: 600; white-space: nowrap; }

@media (max-width: 40rem) {
  body { padding: .6rem; }
  .verdict, .card { padding: .75rem; }
  .body { padding: 0 .75rem .75rem; }
  th, td { padding-inline: .35rem; }
  button { min-width: 2.5rem; min-height: 2.5rem; }
  .findings > li { display: block; margin: .6rem 0; }
  .findings .badge { min-width: 0; margin-right: .4rem; }
  .said { display: inline; }
  .scenario > summary { padding-inline: .75rem; }
  .extent { flex-basis: 100%; padding-left: 1.35rem; }
  .state { font-size: .8rem; }
  .state thead th:first-child { width: 32%; }
  .words tbody th { width: 48%; }
  .words tbody th small { display: block; }
  .words thead { white-space: normal; overflow-wrap: normal; }
  .chances { table-layout: fixed; font-size: .85rem; }
  .chances tbody th, .chances thead th:first-child { width: 34%; }
}
@media print {
  nav, .controls > button, .filter, [data-copy], #tables { display: none; }
  details::details-content { content-visibility: visible; }
  .controls { position: static; }
  .steps { flex-wrap: wrap; }
  .scroll, .command code { max-height: none; overflow: visible; }
  .boards > div, .drawn, tr, .patch-note { break-inside: avoid; }
}
`;
