import { stringify } from "csv-stringify/sync";
import type { Baseline } from "../../baseline/baseline.js";
import type { Judgement } from "../../compare/judgement.js";
import { numberIn } from "../../compare/notes/effects.js";
import type { GateResult } from "../../compare/result.js";
import { itemGoal } from "../../lines/goals.js";
import { sentenceOf } from "../../measure/finding.js";
import { MEASURES } from "../../measure/measurement.js";
import type { Cell } from "../../measure/parts.js";
import { counted } from "../../util/text.js";
import { unrunLines, unseenIn } from "../model/blind-spots.js";
import { checksByVersion } from "../model/checks.js";
import { divergenceChanges } from "../model/fields.js";
import { HISTOGRAMS } from "../model/figures.js";
import type { ScenarioView } from "../model/scenarios.js";

export interface Table {
  columns: string[];
  rows: Cell[][];
}

/** All of the report's figures, a row for each fact. Every table is there, even without rows, so that scripts can rely on it. */
export function tablesOf(result: GateResult, scenarios: readonly ScenarioView[]): Record<string, Table> {
  const table = (columns: string, rows: Cell[][]): Table => ({ columns: columns.split(" "), rows });
  const perScenario = (columns: string, rows: (scenario: ScenarioView) => Cell[][]): Table =>
    table(
      `scenario ${columns}`,
      scenarios.flatMap((scenario) => rows(scenario).map((row) => [scenario.name, ...row])),
    );
  const perVersion = (columns: string, rows: (baseline: Baseline) => Cell[][]): Table =>
    perScenario(`version ${columns}`, ({ sides }) =>
      sides.flatMap((side) => rows(side.baseline).map((row) => [side.version, ...row])),
    );
  const perJudgement = (columns: string, rows: (judgement: Judgement) => Cell[][]): Table =>
    perScenario(`against ${columns}`, ({ judgement, unrecorded }) => [
      ...rows(judgement).map((row) => [result.base ? "base" : "baseline", ...row]),
      ...(unrecorded ? rows(unrecorded) : []).map((row) => ["baseline", ...row]),
    ]);
  return {
    verdicts: perScenario("verdict", ({ verdict }) => [[verdict]]),
    findings: perJudgement("verdict topic message trace", ({ findings }) =>
      findings.map((one) => [one.verdict, one.topic, sentenceOf(one), one.trace && JSON.stringify(one.trace)]),
    ),
    differences: perJudgement("differs trace field old new", differenceRows),
    totals: perVersion(
      "states cutBy sequences moves idleMoves labels boxBound",
      ({ states, sequences, moves, bound }) => [
        [
          states.total,
          states.truncated.join(" "),
          sequences.total,
          moves.total,
          moves.idle,
          moves.distinctLabels,
          bound?.size,
        ],
      ],
    ),
    ...Object.fromEntries(
      MEASURES.flatMap(({ tables = {} }) =>
        Object.entries(tables).map(([name, table]) => [name, perVersion(...table)]),
      ),
    ),
    histograms: perVersion("histogram name count", (baseline) =>
      Object.entries(HISTOGRAMS).flatMap(([histogram, read]) =>
        Object.entries(read(baseline)).map(([name, count]) => [histogram, name, String(count)]),
      ),
    ),
    checks: perScenario("version kind name result detail", (scenario) =>
      checksByVersion(scenario).flatMap(({ version, checks }) =>
        checks.map(({ kind, name, result, detail }) => [version, kind, name, result, detail]),
      ),
    ),
    "blind-spots": table("scenario neverMet limit", blindSpotRows(result, scenarios)),
    gaps: table(
      "list item",
      Object.entries(result.gaps).flatMap(([list, items]) => items.map((item) => [list, item])),
    ),
    warnings: table(
      "scenario file line message",
      result.warnings.map(({ scenario, file, line, message }) => [scenario, file, line, message]),
    ),
    coverage: table(
      "file linesRun linesNotRun notRun",
      (result.coverage ?? []).map(({ file, ran, unrun }) => [file, ran.length, unrun.length, unrun.join(" ")]),
    ),
  };
}

function blindSpotRows(result: GateResult, scenarios: readonly ScenarioView[]): Cell[][] {
  const unrun = unrunLines(result);
  return [
    ...Object.entries(result.gaps).flatMap(([list, items]) => items.map((item) => [null, itemGoal(list, item), null])),
    ...(unrun > 0 ? [[null, `${counted(unrun, "line")} of the rules`, null]] : []),
    ...scenarios.flatMap((scenario) => {
      const { limits, neverMet } = unseenIn(scenario, result);
      return [
        ...limits.map((limit) => [scenario.name, null, limit]),
        ...neverMet.map((spot) => [scenario.name, spot, null]),
      ];
    }),
  ];
}

function differenceRows({ difference }: Judgement): Cell[][] {
  return (["state", "play"] as const).flatMap((differs) => {
    const divergence = difference?.[differs];
    if (!divergence) return [];
    return [
      ...divergenceChanges(divergence).map(({ path, before, after }) => [path, before, after]),
      ...divergence.onlyBefore.map((label) => [`(action) ${label}`, "legal", "not legal"]),
      ...divergence.onlyAfter.map((label) => [`(action) ${label}`, "not legal", "legal"]),
      ...divergence.terms.map(({ label, term, before, after }) => [`(${term}) ${label}`, before, after]),
      ...(divergence.bounds ?? []).map(({ choice, bound, before, after }) => [`(${bound}) ${choice}`, before, after]),
    ].map((row) => [differs, JSON.stringify(divergence.trace), ...row]);
  });
}

/** The byte order mark makes Excel read UTF-8. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvOf({ columns, rows }: Table): string {
  const isFormula = (text: string): boolean =>
    /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) && numberIn(text) === undefined;
  const asText = (text: string): string => (isFormula(text) ? `'${text}` : text);
  return stringify([columns, ...rows], {
    bom: true,
    record_delimiter: "windows",
    quoted_match: /[\r\n;\t]/,
    cast: { string: asText },
  });
}

export function jsonOf(tables: Record<string, Table>): string {
  const records = ({ columns, rows }: Table): object[] =>
    rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at] ?? null])));
  return `${JSON.stringify(Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, records(table)])), undefined, 1)}\n`;
}
