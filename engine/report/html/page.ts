import { createHash } from "node:crypto";
import { gravest } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import { uniqueBy } from "../../util/data.js";
import { andMore, clipped, counted, grouped } from "../../util/text.js";
import { acceptCommand, countsByVerdict, pendingOf, updateCommand } from "../model/advice.js";
import { judgementsIn } from "../model/scenarios.js";
import { command, replayCommand } from "../model/shell.js";
import { changeCards, MEANINGS, patchNotesView } from "./changes.js";
import type { Page } from "./context.js";
import { bulletList, type Content, commandBox, Html, html, note, worded } from "./markup.js";
import { scenarioDetails } from "./scenario.js";
import { SCRIPT } from "./script.js";
import {
  blindSpotsSection,
  chancesSection,
  coverageSection,
  downloadsSection,
  glossary,
  loopsSection,
  warningsSection,
} from "./sections.js";
import { STYLE } from "./style.js";

const FILTER_FROM = 9;

interface Section {
  id: string;
  title: string;
  body: Content;
}

function headline(result: GateResult): [tone: string, title: string, sentence: string] {
  const { passed, scenarios, base } = result;
  const own = gravest(Object.values(scenarios));
  if (own === "violation")
    return [
      "failed",
      "Failed: a rule is broken",
      "A violation cannot be approved or recorded. Replay it to see what goes wrong, mend the rules, and check again:",
    ];
  if (own === "new")
    return [
      "failed",
      "Failed: baselines are missing",
      "There is nothing to hold the rules against yet. Record the baselines and commit them:",
    ];
  if (own !== "same")
    return [
      "failed",
      "Failed: the rules no longer match their baselines",
      "If the change is an accident, mend the rules. If it is meant, record it:",
    ];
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
  if (base.needsApproval.length === 0)
    return [
      "passed",
      "Passed: the change is recorded",
      "The baselines differ from the base’s, and match the rules. The policy asks for no approval.",
    ];
  const by = base.approvedBy === undefined ? "" : ` by ${base.approvedBy}`;
  return [
    "passed",
    "Passed: the change is approved",
    `The baselines match the rules, and this was approved${by}: ${base.needsApproval.join(" and ")}.`,
  ];
}

function violationCommand({ invocation, result, selection }: Page): string | undefined {
  const broken = Object.entries(result.scenarios).flatMap(([name, { findings }]) =>
    findings.flatMap((finding) => (finding.verdict === "violation" ? [{ name, finding }] : [])),
  );
  const { name, finding } = broken.find(({ finding }) => finding.trace) ?? {};
  if (name !== undefined && finding?.trace) return replayCommand(invocation, name, finding.trace, finding);
  return broken.length > 0 ? command(invocation, "check", selection) : undefined;
}

const MOST_NAMED = 3;

/** They may lie far below the patch notes of a milder change. */
function violationLinks(page: Page): Content {
  const all = [...page.scenarios.values()].flatMap(({ name, judgement }) =>
    judgement.findings.flatMap(({ verdict, message }) => (verdict === "violation" ? { name, message } : [])),
  );
  const items = uniqueBy(all, ({ message }) => message).map(
    ({ name, message }) => html`<a href="#${page.cards.get(name)?.id}">${name}: ${worded(clipped(message, 200))}</a>`,
  );
  return bulletList([...items.slice(0, MOST_NAMED), ...andMore(items.length - MOST_NAMED, "violation")]);
}

function verdictView(page: Page): Html {
  const { result, invocation, selection } = page;
  const { base, scenarios } = result;
  const [tone, title, sentence] = headline(result);
  const next =
    tone === "waiting"
      ? acceptCommand(invocation, result, selection)
      : (updateCommand(invocation, scenarios, selection) ?? violationCommand(page));
  const counts = countsByVerdict([...page.scenarios.values()]).map(
    ([count, verdict]) =>
      html`<li class="badge ${verdict}" title="${MEANINGS[verdict]}">${grouped(count)} ${verdict}</li>`,
  );
  const pending = tone === "failed" ? pendingOf(result) : [];
  return html`<header class="verdict ${tone}">
    <p class="kicker">rulegate · ${counted(page.scenarios.size, "scenario")} · against ${base ? html`<code>${base.ref}</code>` : "the committed baselines"}</p>
    <h1>${title}</h1>
    <ul class="counts">${counts}</ul>
    ${violationLinks(page)}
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

function sectionsOf(page: Page): Section[] {
  const { base } = page.result;
  const views = [...page.scenarios.values()];
  const changes = changeCards(page, judgementsIn(views, "judgement"), "change");
  const unrecorded = changeCards(page, judgementsIn(views, "unrecorded"), "unrecorded");
  const old = base ? html`the baseline on <code>${base.ref}</code>` : "the committed baseline";
  const key = note(html`<span class="old">Old</span> is ${old}; <b class="now">new</b> is today’s rules.`);
  const stale = note("Here “old” is the baseline committed on this branch, which today’s rules do not match.");
  return [
    { id: "patch-notes", title: "Patch notes", body: patchNotesView(page) },
    { id: "changes", title: "What changed", body: changes && [key, changes] },
    { id: "unrecorded", title: "Not yet recorded", body: unrecorded && [stale, unrecorded] },
    { id: "chances", title: "Chances", body: chancesSection(page) },
    { id: "warnings", title: "Warnings", body: warningsSection(page) },
    { id: "coverage", title: "Coverage", body: coverageSection(page) },
    { id: "loops", title: "Locks and loops", body: loopsSection(page) },
    { id: "scenarios", title: "Scenarios", body: scenariosSection(page) },
    { id: "blind-spots", title: "Blind spots", body: blindSpotsSection(page) },
    { id: "tables", title: "Tables", body: downloadsSection(page.tables) },
    { id: "words", title: "Words", body: glossary() },
  ].filter(({ body }) => body);
}

/** The whole page. Its policy lets the browser run its one script, and fetch nothing. */
export function pageHtml(page: Page): string {
  const sections = sectionsOf(page);
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  return html`<!doctype html>
    <html lang="en"><head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
    <link rel="icon" href="data:,">
    <title>${headline(page.result)[1]} · rulegate</title>
    <style>${new Html(STYLE)}</style>
    </head><body>
    ${verdictView(page)}
    <nav aria-label="Sections">${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>
    <main>${sections.map(({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>${body}</section>`)}</main>
    <footer>${note("Beside this page, rulegate also writes tables/, tables.json and the charts as SVG files.")}</footer>
    <script>${new Html(SCRIPT)}</script>
    </body></html>
    `.text;
}
