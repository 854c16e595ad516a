import type { GateResult } from "../../compare/result.js";
import { scenarioViews, shownVersions } from "../model/scenarios.js";
import { type Invocation, withStoredLines } from "../model/shell.js";
import { csvOf, jsonOf, tablesOf } from "../tables/csv.js";
import { svgFile } from "./chart-draw.js";
import { chartsOf } from "./charts.js";
import type { Page } from "./context.js";
import { pageHtml } from "./page.js";

/** A scenario's charts weigh about 40 kB, so the gravest get them first. */
const MOST_CHARTED = 150;

/** The report's files by path, with `/`. The same result gives the same bytes. */
export function reportFiles(
  result: GateResult,
  invocation: Invocation = {},
  selection: readonly string[] = [],
): Map<string, string> {
  const scenarios = scenarioViews(result);
  const charted = scenarios
    .slice(0, MOST_CHARTED)
    .map((scenario) => ({ ...scenario, charts: chartsOf(shownVersions(scenario)) }));
  const tables = tablesOf(result, scenarios);
  const page: Page = {
    result,
    selection,
    invocation: withStoredLines(invocation, result.scenarios),
    cards: new Map(),
    tables: new Map(Object.entries(tables).map(([name, table]) => [`${name}.csv`, csvOf(table)])),
    scenarios: new Map(scenarios.map((scenario) => [scenario.name, scenario])),
    charts: new Map(charted.map(({ name, charts }) => [name, charts])),
  };
  const files = new Map([
    ["index.html", pageHtml(page)],
    ["tables.json", jsonOf(tables)],
  ]);
  for (const [name, text] of page.tables) files.set(`tables/${name}`, text);
  for (const { name, slug, charts } of charted) {
    for (const [kind, chart] of Object.entries(charts))
      if (chart) files.set(`charts/${slug}--${kind}.svg`, svgFile(chart.title, name, chart));
  }
  return files;
}
