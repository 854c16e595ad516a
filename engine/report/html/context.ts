import type { GateResult } from "../../compare/result.js";
import type { ScenarioView } from "../model/scenarios.js";
import type { Invocation } from "../model/shell.js";
import type { ChartName, Charts } from "./charts.js";
import { type Content, type Html, html } from "./markup.js";

/** What every part of the page may need. */
export interface Page {
  result: GateResult;
  invocation: Invocation;
  /** The scenarios as they were named on the command line. */
  selection: readonly string[];
  scenarios: ReadonlyMap<string, ScenarioView>;
  charts: ReadonlyMap<string, Charts>;
  /** The anchor of the card that tells of each changed scenario, and whether it is the one shown there. */
  cards: Map<string, { id: string; isShown: boolean }>;
  /** The CSV files, by name. */
  tables: ReadonlyMap<string, string>;
}

export function scenarioLink({ scenarios }: Page, name: string): Html {
  return html`<a href="#scenario-${scenarios.get(name)?.slug}">${name}</a>`;
}

export function chartGrid({ charts }: Page, scenario: string, names: readonly ChartName[]): Content {
  const figures = names
    .flatMap((name) => charts.get(scenario)?.[name] ?? [])
    .map(
      ({ title, caption, svg }) =>
        html`<figure><figcaption><b>${title}</b>${caption}</figcaption><div role="img" aria-label="Chart: ${title}">${svg}</div></figure>`,
    );
  return figures.length > 0 && html`<div class="charts">${figures}</div>`;
}
