import type { Baseline } from "../../baseline/baseline.js";
import type { Judgement } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import { unrunText } from "../../compare/unseen.js";
import type { Warning } from "../../compare/warning.js";
import { stepsIn } from "../../lines/stored-line.js";
import { isStopped, isWholeGame } from "../../measure/depths.js";
import { isCutByKnown } from "../../measure/figures/known.js";
import { aimOf } from "../../measure/figures/odds.js";
import { VERDICTS } from "../../measure/finding.js";
import { FORBIDDABLE } from "../../rules/misbehaviour.js";
import { mapRecord, namesIn, own, sum, without } from "../../util/data.js";
import { counted, grouped } from "../../util/text.js";
import { checksByVersion } from "../model/checks.js";
import { blindSpots, gapSentences } from "../model/extent.js";
import { searched } from "../model/figures.js";
import { shareText } from "../model/magnitude.js";
import { shownVersions } from "../model/scenarios.js";
import { replayCommand } from "../model/shell.js";
import { MEANINGS } from "./changes.js";
import type { Page } from "./context.js";
import { scenarioLink } from "./context.js";
import {
  badge,
  bulletList,
  type Content,
  commandBox,
  compared,
  dataTable,
  fold,
  type Html,
  html,
  note,
} from "./markup.js";

const MOST_OPEN_ROWS = 10;

/** A table whose later rows are folded away. */
function shortTable(title: string, head: string[], rows: Content[][]): Content {
  const [open, rest] =
    rows.length > MOST_OPEN_ROWS + 2 ? [rows.slice(0, MOST_OPEN_ROWS), rows.slice(MOST_OPEN_ROWS)] : [rows, []];
  return (
    rows.length > 0 && [
      dataTable(title, head, open, "words"),
      rest.length > 0 && fold(counted(rest.length, "more row"), dataTable(`${title}, continued`, head, rest, "words")),
    ]
  );
}

function todays({ scenarios }: Page): [name: string, baseline: Baseline, judgement: Judgement][] {
  return [...scenarios].flatMap(([name, { judgement }]) =>
    judgement.after && !isStopped(judgement.after) ? [[name, judgement.after, judgement]] : [],
  );
}

export function chancesSection(page: Page): Content {
  const rows = [...page.scenarios.values()].flatMap((view) => {
    const sides = shownVersions(view).map(({ baseline }) => baseline);
    const sampled = ({ samples }: Baseline): Record<string, number> | undefined =>
      samples && mapRecord(samples.rates, ({ value }) => value);
    const readers = [({ odds }: Baseline) => odds?.best, ({ odds }: Baseline) => odds?.random, sampled];
    const outcomes = without(namesIn(...sides.flatMap((side) => readers.map((read) => read(side) ?? {}))), ["ongoing"]);
    const isWin = (outcome: string): number => Number(aimOf(outcome) === "to win");
    return outcomes
      .sort((a, b) => isWin(b) - isWin(a))
      .map((outcome) => [
        [scenarioLink(page, view.name), `: chance ${aimOf(outcome)}`],
        ...readers.map((read, at) =>
          compared(sides, (side) => {
            // Among several players nobody aims for a draw.
            const chance = read(side) && (own(read(side), outcome) ?? (at === 0 ? undefined : 0));
            return chance === undefined ? undefined : shareText(chance);
          }),
        ),
      ]);
  });
  return shortTable("Chances", ["Scenario", "With best play", "With random play", "In samples"], rows);
}

export function coverageSection(page: Page, { coverage = [], scenarios }: GateResult): Content {
  const fuzzed = todays(page).flatMap(([name, { corpus }]) => {
    const share = own(scenarios, name)?.branchShare;
    const size = corpus && `${counted(corpus.length, "line")}, ${counted(stepsIn(corpus), "step")}`;
    return size || share !== undefined
      ? [[scenarioLink(page, name), size ?? "none", share === undefined ? "–" : `${share}%`]]
      : [];
  });
  const [ran, unrun] = (["ran", "unrun"] as const).map((part) => sum(coverage.map((file) => file[part].length)));
  const files = coverage
    .toSorted((a, b) => b.unrun.length - a.unrun.length)
    .map((file) => {
      const lines = file.ran.length + file.unrun.length;
      const meter = html`<meter value="${file.ran.length}" max="${lines}" aria-hidden="true"></meter>`;
      return [file.file, [meter, ` ${grouped(file.ran.length)} of ${grouped(lines)}`], unrunText(file, 30, "–") || "–"];
    });
  return (
    fuzzed.length + files.length > 0 && [
      note("How much of the rules play runs. The gate cannot see a change to code that never runs."),
      shortTable("Corpora", ["Scenario", "Corpus", "Branches run"], fuzzed),
      files.length > 0 &&
        note(
          `The scenarios ran ${grouped(ran)} of ${counted(ran + unrun, "line")} (${shareText(ran / (ran + unrun || 1))}).`,
        ),
      dataTable("Lines of the rules", ["File", "Lines run", "Not run"], files, "words"),
    ]
  );
}

export function isOfLoops({ message }: Warning): boolean {
  return FORBIDDABLE.some((check) => message.startsWith(`${check}, `));
}

export function loopsSection(page: Page, { warnings }: GateResult): Content {
  const warned = warnings
    .filter(isOfLoops)
    .map(({ scenario = "", message, trace = [], ...origin }) => [
      scenarioLink(page, scenario),
      `: ${message}`,
      commandBox(replayCommand(page.invocation, scenario, trace, origin)),
    ]);
  const rows = [...page.scenarios.values()].flatMap((view) =>
    (checksByVersion(view).findLast(({ version }) => version === "new")?.checks ?? [])
      .filter(({ kind }) => kind === "forbid" || kind === "alwaysReachable")
      .map(({ name, result, detail }) => ({
        result,
        cells: [
          [scenarioLink(page, view.name), `: ${name}`],
          html`<span class="result ${result}">${result}</span>`,
          detail,
        ],
      })),
  );
  const failedFirst = rows
    .sort((a, b) => Number(b.result === "failed") - Number(a.result === "failed"))
    .map(({ cells }) => cells);
  return (
    warned.length + rows.length > 0 && [
      bulletList(warned),
      shortTable("Locks and loops", ["Check", "Result", "Detail"], failedFirst),
    ]
  );
}

export function blindSpotsSection(page: Page, { gaps, coverage = [] }: GateResult): Content {
  const scenarios = todays(page).flatMap(([name, baseline]) => {
    const spots = blindSpots([baseline], page.baselines, Infinity);
    const isCut = !isWholeGame(baseline) || isCutByKnown(baseline);
    const parts = [
      ...(isCut ? [`searched only ${searched(baseline)}`] : []),
      ...(spots.length > 0 ? [`never met ${spots.join("; ")}`] : []),
    ];
    return parts.length > 0 ? [[scenarioLink(page, name), `: ${parts.join(", and ")}.`]] : [];
  });
  const unrun = sum(coverage.map((file) => file.unrun.length));
  const items = [
    ...gapSentences(gaps, Infinity),
    ...(unrun > 0
      ? [html`These scenarios never ran <a href="#coverage">${counted(unrun, "line")} of the rules</a>.`]
      : []),
    ...scenarios,
  ];
  if (items.length === 0)
    return html`<p>None were found: every scenario was searched to its end, and met all that it names.</p>`;
  return [note("What the gate did not see. A change there can pass unnoticed."), bulletList(items)];
}

/** The files are in the links themselves, so that they travel with the page. */
export function downloadsSection(files: ReadonlyMap<string, string>): Content {
  const links = [...files].map(([name, text]) => {
    const data = encodeURIComponent(Buffer.from(text).toString()).replaceAll("%2C", ",");
    return html`<li><a download="${name}" href="data:text/csv;charset=utf-8,${data}">${name}</a></li>`;
  });
  return [note("Every figure, for a spreadsheet."), html`<ul class="downloads">${links}</ul>`];
}

const WORDS = {
  State: "One situation of the game. Two ways to the same situation count once.",
  Step: "One move, by a player or by chance.",
  Depth: "How many steps a state lies from the start.",
  Label: "The name of a move, such as p3.",
  Line: "The labels of one play, from the start. A sequence is the same.",
  Class: "A named kind of state, such as “won with full health”, that must be reached, or must not be.",
  "Box bound": "How many states there would be if the fields could take their values in every combination.",
  Baseline: "The recorded figures of a scenario, which the rules are held against.",
  Corpus: "Stored lines that go far beyond the search, and together run most of the rules.",
  "Soft-lock": "A state from which the game can go on, but never end.",
};

export function glossary(): Html {
  return html`<dl class="glossary">
    ${Object.entries(WORDS).map(([word, meaning]) => html`<dt>${word}</dt><dd>${meaning}</dd>`)}
    ${VERDICTS.map((verdict) => html`<dt>${badge(verdict)}</dt><dd>${MEANINGS[verdict]}</dd>`)}</dl>`;
}
