import type { Baseline } from "../../baseline/baseline.js";
import { unrunText } from "../../compare/unseen.js";
import type { Warning } from "../../compare/warning.js";
import { outcomeGoal } from "../../lines/goals.js";
import { stepsIn } from "../../lines/stored-line.js";
import { isStopped } from "../../measure/depths.js";
import { aimOf } from "../../measure/figures/odds.js";
import { VERDICTS } from "../../measure/finding.js";
import { FORBIDDABLE } from "../../rules/misbehaviour.js";
import { mapRecord, namesIn, own, sum, without } from "../../util/data.js";
import { chanceText, counted, grouped } from "../../util/text.js";
import { warningSentences } from "../model/advice.js";
import { unrunLines, unseenIn } from "../model/blind-spots.js";
import { checksByVersion } from "../model/checks.js";
import { gapSentences } from "../model/extent.js";
import { absenceOf, isCutByFault, type ScenarioView, shownVersions } from "../model/scenarios.js";
import { replayCommand } from "../model/shell.js";
import { MEANINGS } from "./changes.js";
import { type Page, scenarioLink } from "./context.js";
import {
  badge,
  bulletList,
  type Content,
  commandBox,
  comparedChance,
  dataTable,
  fold,
  type Html,
  html,
  note,
  worded,
} from "./markup.js";

const MOST_OPEN_ROWS = 10;

/** A table whose later rows are folded away. */
function shortTable(title: string, head: string[], rows: Content[][], kind = "words"): Content {
  const [open, rest] =
    rows.length > MOST_OPEN_ROWS + 2 ? [rows.slice(0, MOST_OPEN_ROWS), rows.slice(MOST_OPEN_ROWS)] : [rows, []];
  return (
    rows.length > 0 && [
      dataTable(title, head, open, kind),
      rest.length > 0 && fold(counted(rest.length, "more row"), dataTable(`${title}, continued`, head, rest, kind)),
    ]
  );
}

/** Odds are kept to 6 decimals, so one in ten million is 0 there. */
function isTooRare({ odds, impossible }: Baseline, outcome: string): boolean {
  return own(odds?.random, outcome) === 0 && !impossible?.includes(outcomeGoal(outcome));
}

function chanceRows(page: Page, view: ScenarioView): Content[][] {
  const sides = shownVersions(view).map(({ baseline }) => baseline);
  const sampled = ({ samples }: Baseline): Record<string, number> | undefined =>
    samples && mapRecord(samples.rates, ({ value }) => value);
  const readers = [({ odds }: Baseline) => odds?.best, ({ odds }: Baseline) => odds?.random, sampled];
  const outcomes = without(namesIn(...sides.flatMap((side) => readers.map((read) => read(side) ?? {}))), ["ongoing"]);
  const isWin = (outcome: string): number => Number(aimOf(outcome) === "to win");
  const absence = absenceOf(view);
  const isCut = isCutByFault(view.judgement.findings.map(({ violation }) => violation));
  const caveat = absence ?? (isCut && "Play that meets a violation is left out");
  const cell = (outcome: string, at: number): Content => {
    // Among several players nobody aims for a draw.
    const chanceIn = (side: Baseline): number | undefined => {
      const chances = readers[at](side);
      return chances && (own(chances, outcome) ?? (at === 0 ? undefined : 0));
    };
    if (sides.every((side) => chanceIn(side) === undefined)) return "–";
    const figure = comparedChance(sides, chanceIn);
    const aim = at === 0 && aimOf(outcome) === "to lose" && html` <small class="block">playing to lose</small>`;
    const isRounded = at === 1 && sides.some((side) => isTooRare(side, outcome));
    const rare = isRounded && html` <small class="block">possible, but under 0.0001%</small>`;
    return [absence ? html`was <span class="old">${figure}</span>` : figure, aim, rare];
  };
  return outcomes
    .sort((a, b) => isWin(b) - isWin(a))
    .map((outcome) => [
      [scenarioLink(page, view.name), `: chance ${aimOf(outcome)}`, caveat && html` <b class="block">${caveat}.</b>`],
      ...readers.map((_, at) => cell(outcome, at)),
    ]);
}

export function chancesSection(page: Page): Content {
  const rows = [...page.scenarios.values()].flatMap((view) => chanceRows(page, view));
  return (
    rows.length > 0 && [
      note("Best play aims for the outcome of its row, so those chances need not add up to 100%."),
      shortTable("Chances", ["Scenario", "With best play", "With random play", "In samples"], rows, "words chances"),
    ]
  );
}

/** A share of branches hardly tells a starved corpus from a good one. Its games and items do. */
function corpusWords({ corpus, covers }: Baseline): Content {
  if (!corpus) return "none";
  const items = Object.entries(covers).map(([list, { used, unused = [] }]) => {
    const played = new Set(corpus.flatMap(({ uses }) => own(uses, list) ?? []));
    return `, ${grouped(played.size)} of ${grouped(used.length + unused.length)} ${list} played`;
  });
  const ended = corpus.filter(({ outcome }) => outcome !== undefined).length;
  return [
    `${counted(corpus.length, "line")}, ${counted(stepsIn(corpus), "step")}, ${counted(ended, "finished game")}`,
    items,
  ];
}

export function coverageSection(page: Page): Content {
  const { coverage = [], scenarios } = page.result;
  const fuzzed = [...page.scenarios.values()].flatMap(({ name, judgement: { after } }) => {
    const share = own(scenarios, name)?.branchShare;
    return after && !isStopped(after) && (after.corpus || share !== undefined)
      ? [[scenarioLink(page, name), corpusWords(after), share === undefined ? "–" : `${share}%`]]
      : [];
  });
  const [ran, unrun] = (["ran", "unrun"] as const).map((part) => sum(coverage.map((file) => file[part].length)));
  const files = coverage
    .filter((file) => file.ran.length + file.unrun.length > 0)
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
          `The scenarios ran ${grouped(ran)} of ${counted(ran + unrun, "line")} (${chanceText(ran / (ran + unrun || 1))}).`,
        ),
      dataTable("Lines of the rules", ["File", "Lines run", "Not run"], files, "words"),
    ]
  );
}

function isOfLoops({ message }: Warning): boolean {
  return FORBIDDABLE.some((check) => message.startsWith(`${check}, `));
}

export function warningsSection({ result, invocation }: Page): Content {
  const others = result.warnings.filter((warning) => !isOfLoops(warning));
  return bulletList(warningSentences(others, invocation).map(worded));
}

export function loopsSection(page: Page): Content {
  const warned = page.result.warnings
    .filter(isOfLoops)
    .map(({ scenario = "", message, trace = [], ...origin }) => [
      scenarioLink(page, scenario),
      worded(`: ${message}`),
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
          worded(detail),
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

export function blindSpotsSection(page: Page): Content {
  const { result } = page;
  const scenarios = [...page.scenarios.values()].flatMap((view) => {
    const { limits, neverMet } = unseenIn(view, result);
    const sentences = [...limits, ...(neverMet.length > 0 ? [`Never met ${neverMet.join("; ")}`] : [])];
    return sentences.length > 0 ? [[scenarioLink(page, view.name), worded(`: ${sentences.join(". ")}.`)]] : [];
  });
  const [{ gaps }, unrun] = [result, unrunLines(result)];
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
  Inferred: "Said of a patch note that was seen only behind another change, and so may follow from that one.",
  "Large choice": "A move with too many values to search, such as any bet. Lines draw from all of them.",
  "Soft-lock": "A state from which the game can go on, but never end.",
};

export function glossary(): Html {
  return html`<dl class="glossary">
    ${Object.entries(WORDS).map(([word, meaning]) => html`<dt>${word}</dt><dd>${meaning}</dd>`)}
    ${VERDICTS.map((verdict) => html`<dt>${badge(verdict)}</dt><dd>${MEANINGS[verdict]}</dd>`)}</dl>`;
}
