import type { Baseline } from "../../baseline/baseline.js";
import { coveredDepth, isStopped } from "../../measure/depths.js";
import { chanceName, NEVER_ENDS } from "../../measure/figures/odds.js";
import { ENTROPIES, entropyNote, sequencesByDepth } from "../../measure/figures/sequences.js";
import { statesByDepth } from "../../measure/figures/states.js";
import { type Finding, sentenceOf } from "../../measure/finding.js";
import { namesIn, own } from "../../util/data.js";
import { bits, chanceText, counted, grouped } from "../../util/text.js";
import { unseenIn } from "../model/blind-spots.js";
import { type CheckResult, checksByVersion } from "../model/checks.js";
import { extentOf } from "../model/extent.js";
import { countIn, HISTOGRAMS, type HistogramName, searched } from "../model/figures.js";
import { type Count, countText } from "../model/magnitude.js";
import { type ScenarioView, shownVersions } from "../model/scenarios.js";
import { quote } from "../model/shell.js";
import { ownChange } from "./changes.js";
import { chartGrid, type Page } from "./context.js";
import {
  badge,
  bulletList,
  type Content,
  compared,
  comparedChance,
  dataTable,
  findingItem,
  findingList,
  fold,
  type Html,
  html,
  note,
  worded,
} from "./markup.js";
import { choicesPart, sightsPart } from "./players.js";
import { lineOfPlay } from "./trace.js";

const MOST_HISTOGRAM_ROWS = 40;

const optionalCount = (count: Count | undefined): string | undefined =>
  count === undefined ? undefined : countText(count);

function totals(sides: readonly Baseline[]): Html {
  const figures: [string, (baseline: Baseline) => string][] = [
    ["States", ({ states }) => grouped(states.total)],
    ["Sequences", ({ sequences }) => countText(sequences.total)],
    ["Moves", ({ moves }) => grouped(moves.total)],
    ["Moves that change nothing", ({ moves }) => chanceText(moves.idle / (moves.total || 1))],
  ];
  return html`<dl class="totals">${figures.map(([name, read]) => html`<div><dt>${name}</dt><dd>${compared(sides, read)}</dd></div>`)}</dl>`;
}

/** The versions' rows, joined by depth. */
function depthTable<Row extends { depth: number; through?: number }>(
  title: string,
  versions: readonly Row[][],
  columns: Record<string, (row: Row) => Count>,
  /** Whether a version has nothing past its last row. Otherwise it was not counted there. */
  isWhole: readonly boolean[],
): Content {
  const byDepth = versions.map((rows) => new Map(rows.map((row) => [row.depth, row])));
  const depths = [...new Set(versions.flat().map(({ depth }) => depth))].sort((a, b) => a - b);
  const rows = depths.map((depth) => {
    const sides = byDepth.map((rows) => rows.get(depth));
    const spans = sides.flatMap((row) =>
      row ? [(row.through ?? depth) > depth ? `${depth}–${row.through}` : String(depth)] : [],
    );
    const cells = Object.entries(columns).map(([column, read]) =>
      compared([...sides.entries()], ([side, row]) => {
        const last = versions[side].at(-1);
        if (row || !last || !isWhole[side] || depth <= (last.through ?? last.depth) || column.startsWith("Naive"))
          return row && countText(read(row));
        return column === "Running total" ? countText(read(last)) : "0";
      }),
    );
    return [compared(spans, (span) => span), ...cells];
  });
  return fold(title, dataTable(title, ["Step", ...Object.keys(columns)], rows));
}

function sizePart(page: Page, name: string, sides: readonly Baseline[]): Content {
  const cuts = [...new Set(sides.flatMap(({ sequences }) => sequences.truncated))];
  return [
    html`<h4>How large the game is</h4>`,
    chartGrid(page, name, ["states", "states-total", "sequences", "sequences-total", "bound"]),
    cuts.length > 0 &&
      note(`The search was cut (by ${cuts.join(" and ")}), so there are more sequences than were counted.`),
    depthTable(
      "States per step, as a table",
      sides.map(statesByDepth),
      {
        "New states": (row) => row.states,
        "Running total": (row) => row.runningTotal,
      },
      sides.map((side) => coveredDepth(side) === Infinity),
    ),
    depthTable(
      "Sequences per step, as a table",
      sides.map(sequencesByDepth),
      {
        Sequences: (row) => row.sequences,
        "Running total": (row) => row.runningTotal,
        "Naive |A|ᵈ": (row) => row.naive,
        "States they end in": (row) => row.statesAtExactDepth,
      },
      sides.map(({ sequences }) => !Object.hasOwn(sequences.outcomes, "ongoing")),
    ),
  ];
}

function shapePart(page: Page, name: string, sides: readonly Baseline[]): Content {
  const titles: Record<HistogramName, string> = {
    fanOut: "Choices on offer",
    actions: "Action",
    outcomes: "Longest sequences",
    finished: "Finished games",
    picksPerTurn: "Picks per turn",
  };
  const tables = (Object.keys(titles) as HistogramName[]).map((histogram) => {
    const names = namesIn(...sides.map(HISTOGRAMS[histogram]));
    if (histogram === "fanOut" || histogram === "picksPerTurn") names.sort((a, b) => Number(a) - Number(b));
    const rows = names
      .slice(0, MOST_HISTOGRAM_ROWS)
      .map((key) => [key, compared(sides, (side) => optionalCount(countIn(side, histogram, key)))]);
    const more = names.length - rows.length;
    return [
      dataTable(titles[histogram], [titles[histogram], "Count"], rows),
      more > 0 && note(`${counted(more, "more row")}: see histograms.csv.`),
    ];
  });
  const entropies = ENTROPIES.map((entropy) => [entropy, compared(sides, (side) => bits(side.entropy[entropy]))]);
  return [
    html`<h4>What shape it has</h4>`,
    note([
      "The entropies are proxies. They say that play is narrower or wider, never that it is more or less fun. ",
      entropyNote(sides[sides.length - 1]),
    ]),
    chartGrid(page, name, ["entropy", "fanOut", "actions", "outcomes", "finished"]),
    fold("Entropies and histograms, as tables", [dataTable("Entropy", ["Entropy", "Bits"], entropies), tables]),
  ];
}

function checksPart(scenario: ScenarioView): Content {
  const versions = checksByVersion(scenario).map(
    ({ checks }) => new Map(checks.map((check) => [`${check.kind} ${check.name}`, check])),
  );
  const { after } = scenario.judgement;
  const [old, now] = [versions[0], after && versions[versions.length - 1]];
  const result = (check: CheckResult | undefined): Html =>
    html`<span class="result ${check?.result ?? "open"}">${check?.result ?? (after && isStopped(after) ? "not judged" : "gone")}</span>`;
  const rows = [...new Set([...(now?.keys() ?? []), ...(old?.keys() ?? [])])].map((key) => {
    const [was, is] = [old.get(key), now?.get(key)];
    const { kind, name, detail } = (is ?? was) as CheckResult;
    const isAlike = was?.result === is?.result && was?.detail === is?.detail;
    const history = isAlike
      ? ""
      : was
        ? `Before: ${was.result}, ${was.detail}`
        : is?.result === "failed"
          ? ""
          : "Not there before";
    return [
      html`<small>${kind}</small> ${name}`,
      result(is),
      [is && worded(detail), history && html` <small class="block">${worded(history)}</small>`],
    ];
  });
  return [
    html`<h4>Checks and outcomes</h4>`,
    dataTable("Checks and outcomes", ["Check", "Result", "Detail"], rows, "words") ||
      note("These rules name no checks, and the search met no outcome."),
  ];
}

function oddsPart(page: Page, name: string, sides: readonly Baseline[]): Content {
  const { oddsUnavailable, samples } = sides[sides.length - 1];
  const rows: Content[][] = [];
  const add = (title: string, read: (baseline: Baseline) => string | undefined): void => {
    if (sides.some((side) => read(side) !== undefined)) rows.push([title, compared(sides, read)]);
  };
  const decimal = (value: number): string => grouped(Number(value.toPrecision(6)));
  const addChance = (title: string, read: (baseline: Baseline) => number | undefined): void => {
    if (sides.some((side) => read(side) !== undefined))
      rows.push([title[0].toUpperCase() + title.slice(1), comparedChance(sides, read)]);
  };
  for (const play of ["best", "random"] as const) {
    for (const outcome of namesIn(...sides.map(({ odds }) => odds?.[play] ?? {})))
      addChance(chanceName(play, outcome), ({ odds }) => odds && (own(odds[play], outcome) ?? 0));
  }
  addChance(NEVER_ENDS, ({ odds }) => odds?.neverEnds);
  add("Expected reward, with best play", ({ odds }) =>
    odds?.bestReward === undefined ? undefined : grouped(odds.bestReward),
  );
  for (const [figure, lead, show] of [
    ["rates", "Share of samples", chanceText],
    ["means", "Average in samples", decimal],
  ] as const) {
    for (const key of namesIn(...sides.map((side) => side.samples?.[figure] ?? {}))) {
      add(`${lead}: ${key}`, (side) => {
        const interval = own(side.samples?.[figure], key);
        if (!interval) return figure === "rates" && side.samples ? show(0) : undefined;
        return `${show(interval.value)} (${show(interval.low)} to ${show(interval.high)})`;
      });
    }
  }
  add("Sequences, estimated from samples", (side) => {
    const { total, isLowerBound } = side.samples?.estimatedSequences ?? {};
    return total && `${isLowerBound ? "at least " : ""}${countText(total.value, 4)} ± ${countText(total.error, 4)}`;
  });
  if (rows.length === 0 && !oddsUnavailable) return false;
  return [
    html`<h4>Odds</h4>`,
    oddsUnavailable && note(`Exact odds are not available: ${oddsUnavailable}`),
    samples &&
      note(
        `${counted(samples.count, "playthrough")} of up to ${counted(samples.depth, "step")} were sampled. Brackets hold 95% intervals.`,
      ),
    chartGrid(page, name, ["odds-best", "odds-random", "samples"]),
    dataTable("Odds", ["Figure", "Value"], rows),
  ];
}

function deadEndsPart(page: Page, name: string, sides: readonly Baseline[]): Content {
  if (!sides.some(({ drafts }) => drafts)) return false;
  const figures = { deadEnds: "Dead ends", total: "Half-built turns", pickOrders: "Ways to pick a whole turn" };
  const rows = (["deadEnds", "total", "pickOrders"] as const).map((figure) => [
    figures[figure],
    compared(sides, ({ drafts }) => optionalCount(drafts?.[figure])),
  ]);
  const shortest = sides[sides.length - 1].drafts?.shortestDeadEnd;
  return [
    html`<h4>Dead ends</h4>`,
    note("A dead end is a half-built turn that cannot be finished, so that the player has to take a pick back."),
    dataTable("Dead ends", ["Figure", "Count"], rows),
    shortest && [
      lineOfPlay("The shortest is at:", shortest.line),
      shortest.picks.length > 0 && lineOfPlay("with the picks:", shortest.picks),
    ],
    chartGrid(page, name, ["picksPerTurn"]),
  ];
}

function scenarioBody(page: Page, scenario: ScenarioView): Content {
  const { name, judgement, unrecorded } = scenario;
  const { after } = judgement;
  const sides = shownVersions(scenario).map(({ baseline }) => baseline);
  const old = sides.length > 0 ? " The figures below are the old baseline’s." : "";
  const spots = unseenIn(scenario, page.result).neverMet;
  const card = page.cards.get(name);
  const said = (findings: readonly Finding[], lead = ""): Html[] =>
    findings.map((one) => findingItem(one.verdict, [lead, worded(sentenceOf(one))]));
  const findings = [
    ...said(judgement.findings),
    ...said(unrecorded?.findings ?? [], "Against the committed baseline: "),
  ];
  return [
    !after && html`<p class="callout">This scenario was removed.${old}</p>`,
    after &&
      isStopped(after) &&
      html`<p class="callout">The search was stopped, so today’s rules have no figures.${old}</p>`,
    sides.length > 0 && totals(sides),
    card &&
      html`<p><a href="#${card.id}">← ${card.isShown ? "Its change, step by step" : "Back to the change that it shares"}</a></p>`,
    card && !card.isShown && ownChange(page, name, judgement),
    findings.length > 0 && fold(counted(findings.length, "finding"), findingList(findings)),
    sides.length > 0 &&
      !page.charts.has(name) &&
      note(
        `So many scenarios leave no room for this one’s charts. Name it to get them: rulegate report ${quote(name)}`,
      ),
    sides.length > 0 && [oddsPart, sizePart, shapePart, deadEndsPart].map((part) => part(page, name, sides)),
    choicesPart(sides),
    sightsPart(sides),
    checksPart(scenario),
    after && spots.length > 0 && [html`<h4>Blind spots</h4><p>Not met ${searched(after)}:</p>`, bulletList(spots)],
  ];
}

/** A row of the list of scenarios, which opens into all of its figures. */
export function scenarioDetails(page: Page, scenario: ScenarioView): Html {
  const {
    name,
    slug,
    verdict,
    judgement: { before, after },
  } = scenario;
  const hasMoved = before && after && !isStopped(after) && before.states.total !== after.states.total;
  const extent = after ? extentOf([after]) : "removed";
  return html`<details class="scenario" id="scenario-${slug}" data-name="${name} ${verdict}"${page.scenarios.size === 1 && " open"}>
    <summary>${badge(verdict)}<h3>${name}</h3><span class="extent">${hasMoved && html`<span class="old">${grouped(before.states.total)}</span> → `}${extent}</span></summary>
    <div class="body">${scenarioBody(page, scenario)}</div></details>`;
}
