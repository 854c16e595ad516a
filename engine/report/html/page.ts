import { createHash } from "node:crypto";
import type { Judgement } from "../../compare/judgement.js";
import type { FileCoverage, GateResult } from "../../compare/result.js";
import { unrunText } from "../../compare/unseen.js";
import { isStopped, isWholeGame } from "../../measure/depths.js";
import { isCutByKnown } from "../../measure/figures/known.js";
import { VERDICTS } from "../../measure/finding.js";
import { sum } from "../../util/data.js";
import { counted, grouped, listed } from "../../util/text.js";
import { acceptCommand, pendingOf, updateCommand, warningSentences } from "../model/advice.js";
import { blindSpots, byFamily, gapSentences } from "../model/extent.js";
import { shareText } from "../model/magnitude.js";
import { judgementsIn } from "../model/scenarios.js";
import { changeCards, MEANINGS, patchNotesView } from "./changes.js";
import { badge, bulletList, type Content, commandBox, dataTable, Html, html, note } from "./markup.js";
import { type Page, scenarioDetails } from "./scenario.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";

const FILTER_FROM = 9;

interface Section {
  id: string;
  title: string;
  body: Content;
}

function headline(result: GateResult): [tone: string, title: string, sentence: string] {
  const { passed, scenarios, base } = result;
  const verdicts = Object.values(scenarios).map(({ verdict }) => verdict);
  if (verdicts.includes("violation"))
    return [
      "failed",
      "Failed: a rule is broken",
      "A violation cannot be approved or recorded. Mend the rules, then check again.",
    ];
  if (verdicts.some((verdict) => verdict !== "same")) {
    if (verdicts.every((verdict) => verdict === "same" || verdict === "new"))
      return [
        "failed",
        "Failed: baselines are missing",
        "There is nothing to hold the rules against yet. Record the baselines and commit them:",
      ];
    return [
      "failed",
      "Failed: the rules no longer match their baselines",
      "If the change is an accident, mend the rules. If it is meant, record it:",
    ];
  }
  if (!passed) {
    const pending = pendingOf(result).join(" and ");
    return [
      "waiting",
      "Not passed: this change needs approval",
      `The baselines are recorded, but the policy wants somebody to approve: ${pending}. In a pull request, the gate’s comment says how. On the command line:`,
    ];
  }
  if (!base || Object.keys(base.scenarios).length === 0)
    return ["passed", "Passed: nothing changed", "Every scenario matches its baseline, as far as the search looked."];
  const approved =
    base.needsApproval.length > 0
      ? `It was approved: ${base.needsApproval.join(" and ")}.`
      : "The policy asks for no approval.";
  return [
    "passed",
    "Passed: the change is recorded",
    `The baselines differ from the base’s, and match the rules. ${approved}`,
  ];
}

function verdictView(page: Page, result: GateResult, selection: readonly string[]): Html {
  const { base, scenarios } = result;
  const [tone, title, sentence] = headline(result);
  const next =
    tone === "waiting"
      ? acceptCommand(page.invocation, result, selection)
      : updateCommand(page.invocation, scenarios, selection);
  const counts = VERDICTS.flatMap((verdict) => {
    const count = [...page.scenarios.values()].filter((view) => view.verdict === verdict).length;
    return count > 0
      ? [html`<li class="badge ${verdict}" title="${MEANINGS[verdict]}">${grouped(count)} ${verdict}</li>`]
      : [];
  });
  const pending = tone === "failed" ? pendingOf(result) : [];
  return html`<header class="verdict ${tone}">
    <p class="kicker">rulegate · ${counted(page.scenarios.size, "scenario")} · against ${base ? html`<code>${base.ref}</code>` : "the committed baselines"}</p>
    <h1>${title}</h1>
    <ul class="counts">${counts}</ul>
    <p>${sentence}</p>
    ${next && commandBox(next)}
    ${pending.length > 0 && note(`The change will also need approval for: ${pending.join(" and ")}.`)}</header>`;
}

function scenariosSection(page: Page): Content {
  const views = [...page.scenarios.values()];
  return [
    views.length >= FILTER_FROM &&
      html`<p class="filter" hidden><label>Find <input type="search" placeholder="a name or a verdict"></label> <output></output></p>`,
    html`<div class="scenarios">${views.map((view) => scenarioDetails(page, view))}</div>`,
  ];
}

function blindSpotsSection(page: Page, { scenarios, gaps, coverage = [] }: GateResult): Content {
  const unmet = [...byFamily(Object.keys(scenarios))].flatMap(([family, names]) => {
    const baselines = names.flatMap((name) => scenarios[name].after ?? []).filter((baseline) => !isStopped(baseline));
    const spots = baselines.length > 0 ? blindSpots(baselines, page.baselines) : [];
    return spots.length > 0
      ? [html`<b>${names.length === 1 ? names[0] : family}</b> never met ${spots.join("; ")}.`]
      : [];
  });
  const isCut = ({ after }: Judgement): boolean => !!after && (!isWholeGame(after) || isCutByKnown(after));
  const cut = Object.keys(scenarios).filter((name) => isCut(scenarios[name]));
  const unrun = sum(coverage.map((file) => file.unrun.length));
  const items = [
    ...(cut.length > 0
      ? [`The search ends before the game does in ${counted(cut.length, "scenario")}: ${listed(cut, 5)}.`]
      : []),
    ...unmet,
    ...gapSentences(gaps),
    ...(unrun > 0
      ? [html`These scenarios never ran <a href="#coverage">${counted(unrun, "line")} of the rules</a>.`]
      : []),
  ];
  if (items.length === 0)
    return html`<p>None were found: every scenario was searched to its end, and met all that it names.</p>`;
  return [note("What the gate did not see. A change there can pass unnoticed."), bulletList(items)];
}

function coverageSection(coverage: readonly FileCoverage[]): Content {
  const [ran, unrun] = (["ran", "unrun"] as const).map((part) => sum(coverage.map((file) => file[part].length)));
  const rows = coverage
    .toSorted((a, b) => b.unrun.length - a.unrun.length)
    .map((file) => {
      const lines = file.ran.length + file.unrun.length;
      const meter = html`<meter value="${file.ran.length}" max="${lines}" aria-hidden="true"></meter>`;
      return [file.file, [meter, ` ${grouped(file.ran.length)} of ${grouped(lines)}`], unrunText(file, 30, "–") || "–"];
    });
  return [
    note(
      `The scenarios ran ${grouped(ran)} of ${counted(ran + unrun, "line")} (${shareText(ran / (ran + unrun || 1))}). The gate cannot see a change to a line that never runs.`,
    ),
    dataTable("Lines of the rules", ["File", "Lines run", "Not run"], rows, "words"),
  ];
}

function glossary(): Html {
  const words = {
    State: "One situation of the game. Two ways to the same situation count once.",
    Step: "One action, by a player or by chance.",
    Sequence: "One way to play: a list of legal actions from the start.",
    Baseline: "The recorded figures of a scenario, which the rules are held against.",
  };
  return html`<dl class="glossary">
    ${Object.entries(words).map(([word, meaning]) => html`<dt>${word}</dt><dd>${meaning}</dd>`)}
    ${VERDICTS.map((verdict) => html`<dt>${badge(verdict)}</dt><dd>${MEANINGS[verdict]}</dd>`)}</dl>`;
}

function sectionsOf(page: Page, result: GateResult): Section[] {
  const { base, warnings, coverage } = result;
  const views = [...page.scenarios.values()];
  const changes = changeCards(page, judgementsIn(views, "judgement"), "change");
  const unrecorded = changeCards(page, judgementsIn(views, "unrecorded"), "unrecorded");
  const old = base ? html`the baseline on <code>${base.ref}</code>` : "the committed baseline";
  const key = note(html`<span class="old">Old</span> is ${old}; <b class="now">new</b> is today’s rules.`);
  const stale = note("Here “old” is the baseline committed on this branch, which today’s rules do not match.");
  return [
    { id: "patch-notes", title: "Patch notes", body: patchNotesView(page, result) },
    { id: "changes", title: "What changed", body: changes && [key, changes] },
    { id: "unrecorded", title: "Not yet recorded", body: unrecorded && [stale, unrecorded] },
    { id: "warnings", title: "Warnings", body: bulletList(warningSentences(warnings)) },
    { id: "scenarios", title: "Scenarios", body: scenariosSection(page) },
    { id: "blind-spots", title: "Blind spots", body: blindSpotsSection(page, result) },
    { id: "coverage", title: "Lines run", body: coverage && coverage.length > 0 && coverageSection(coverage) },
    { id: "words", title: "Words", body: glossary() },
  ].filter(({ body }) => body);
}

/** The whole page. Its policy lets the browser run its one script, and fetch nothing. */
export function pageHtml(page: Page, result: GateResult, selection: readonly string[]): string {
  const sections = sectionsOf(page, result);
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  return html`<!doctype html>
    <html lang="en"><head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
    <link rel="icon" href="data:,">
    <title>${headline(result)[1]} · rulegate</title>
    <style>${new Html(STYLE)}</style>
    </head><body>
    ${verdictView(page, result, selection)}
    <nav aria-label="Sections">${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>
    <main>${sections.map(({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>${body}</section>`)}</main>
    <footer>${note("rulegate writes these figures beside this page too: as CSV in tables/, as JSON in tables.json, and as SVG in charts/.")}</footer>
    <script>${new Html(SCRIPT)}</script>
    </body></html>
    `.text;
}
