import { DOMParser, onWarningStopParsing } from "@xmldom/xmldom";
import { describe, expect, test } from "vitest";
import { awkwardScenarios, judged, MARKUP, resultOf, walk } from "../../../suites/support/report.js";
import { chanceText } from "../../util/text.js";
import { countText } from "../model/magnitude.js";
import { csvOf } from "../tables/csv.js";
import { reportFiles } from "./files.js";

function reportOf(scenarios, entry = {}) {
  const files = reportFiles(resultOf(scenarios, entry));
  const page = files.get("index.html").replace(/<(style|script)>.*?<\/\1>/gs, "");
  const part = (id) =>
    textOf(
      new RegExp(`<(section|details class="scenario") id="${id}".*?(?=</section>|<details class="scenario")`, "s").exec(
        page,
      )?.[0] ?? "",
    );
  return { files, page, part, heading: /<h1>(.*?)</.exec(page)[1], tables: JSON.parse(files.get("tables.json")) };
}

const textOf = (markup) =>
  markup
    .replace(/<[^>]*>/g, " ")
    .replaceAll("&quot;", '"')
    .replace(/\s+/g, " ");
const column = (rows, name, version = "new") => rows.filter((row) => row.version === version).map((row) => row[name]);

describe("figures", () => {
  const domains = { domains: { at: 10 } };
  const { tables, files, part } = reportOf({
    walk: judged(walk(4, [1, 2], domains), walk(3, [1, 2], domains), { odds: true }),
  });

  test("states and sequences are those counted by hand", () => {
    expect(column(tables.states, "runningTotal", "old")).toEqual([1, 3, 5]);
    expect(column(tables.states, "runningTotal")).toEqual([1, 3, 4]);
    expect(column(tables.sequences, "sequences")).toEqual(["1", "2", "4", "2"]);
    expect(column(tables.sequences, "runningTotal")).toEqual(["1", "3", "7", "9"]);
    expect(column(tables.sequences, "naive")).toEqual(["1", "2", "4", "8"]);
    expect(files.get("tables/states.csv")).toContain("walk,new,2,2,1,4\r\n");
    expect(part("scenario-walk")).toContain("States 5 → 4");
    expect(part("scenario-walk")).toContain("The search reached 40% of them");
    expect(part("scenario-walk")).toContain("Best chance to win 100%");
    expect(part("scenario-walk")).toContain("The entropies are proxies");
  });

  test("a chart puts each count at its height", () => {
    const heights = [...files.get("charts/walk--states-total.svg").matchAll(/<circle[^>]*cy="([\d.]+)"/g)].map(
      ([, y]) => Number(y),
    );
    const unit = (heights[0] - heights[1]) / 2;
    expect(heights.map((y) => Math.round(1 + (heights[0] - y) / unit))).toEqual([1, 3, 5, 1, 3, 4]);
  });

  test("a cut is marked, and no check claims more than was searched", () => {
    const rules = walk(9, [1], { never: { far: ({ at }) => at > 20 }, sometimes: { late: ({ at }) => at === 8 } });
    const cut = reportOf({ walk: judged(rules, rules, { maxDepth: 3 }) });
    expect(cut.files.get("charts/walk--states.svg")).toContain("cut by maxDepth");
    expect(files.get("charts/walk--states.svg")).not.toContain("cut by");
    expect(cut.part("scenario-walk")).toContain("never far held not reached within 3 steps");
    expect(cut.part("scenario-walk")).toContain("sometimes late open not reached within 3 steps");
    expect(cut.part("blind-spots")).toContain('Never met any outcome; the class "late"');
  });

  test("a check that failed, if only in a sample or where it is known, is not said to hold", () => {
    const rules = walk(9, [1], { never: { far: ({ at }) => at === 7 } });
    const results = (options) =>
      column(
        reportOf({ walk: judged(undefined, rules, options) }).tables.checks.filter(({ kind }) => kind === "never"),
        "result",
      );
    expect(results({ maxDepth: 2, samples: { count: 2, depth: 9, seed: 1 } })).toEqual(["failed"]);
    expect(results({ known: [{ check: "far", reason: "later" }] })).toEqual(["known"]);
  });

  test("coverage gives the stretches that did not run", () => {
    const coverage = [{ file: "rules.ts", ran: [1, 2, 8], unrun: [3, 6, 9] }];
    expect(reportOf({ walk: judged(walk(), walk()) }, { coverage }).part("coverage")).toContain(
      "rules.ts 3 of 6 3–6, 9",
    );
  });
});

describe("the verdict", () => {
  const [same, drift, collapse] = [walk(), walk(7), walk(2)].map((rules) => judged(walk(), rules));
  const base = (scenarios, needsApproval = [], accepted = []) => ({ ref: "main", scenarios, needsApproval, accepted });

  test("one change in many scenarios is said once", () => {
    const { part, heading } = reportOf({ a: drift, b: drift, c: drift, d: same });
    expect(heading).toBe("Failed: the rules no longer match their baselines");
    expect(part("changes").match(/reachable states: 7 → 8/g)).toHaveLength(1);
    expect(part("changes")).toContain("2 more scenarios: b , c");
  });

  test("with a base, old is the base's baseline, and approval decides", () => {
    const recorded = { walk: judged(walk(2), walk(2)) };
    const waiting = reportOf(recorded, { passed: false, base: base({ walk: collapse }, ["collapse"]) });
    expect(waiting.heading).toBe("Not passed: this change needs approval");
    expect(waiting.page).toContain("npx rulegate check --base main --accept collapse");
    expect(waiting.tables.totals.map(({ states }) => states)).toEqual([7, 3]);
    expect(reportOf(recorded, { base: base({ walk: collapse }, ["collapse"], ["collapse"]) }).heading).toBe(
      "Passed: the change is approved",
    );
    expect(reportOf(recorded, { base: base({}) }).heading).toBe("Passed: nothing changed");
  });

  test("a baseline that is out of date is told apart only if it is not the base's", () => {
    expect(reportOf({ walk: drift }, { base: base({ walk: drift }) }).part("unrecorded")).toBe("");
    const { part, tables } = reportOf({ walk: judged(walk(2), walk(7)) }, { base: base({ walk: drift }) });
    expect(part("changes")).toContain("reachable states: 7 → 8");
    expect(part("unrecorded")).toContain("reachable states: 3 → 8");
    expect(new Set(tables.findings.map(({ against }) => against))).toEqual(new Set(["base", "baseline"]));
  });

  test("a base does not hide a violation", () => {
    const broken = judged(undefined, walk(6, [1], { never: { three: ({ at }) => at === 3 } }));
    const { heading, part, page } = reportOf({ walk: broken }, { base: base({}) });
    expect(heading).toBe("Failed: a rule is broken");
    expect(part("changes")).toContain("npx rulegate replay walk 1 1 1");
    expect(/<header.*<\/header>/s.exec(page)[0]).toContain("npx rulegate replay walk 1 1 1");
  });
});

describe("awkward scenarios", () => {
  const { files, page, part, tables } = reportOf(awkwardScenarios(), { warnings: [{ message: MARKUP }] });
  const rows = (table, scenario) => tables[table].filter((row) => row.scenario === scenario);

  test("every chart is well-formed XML with finite places, and users' text stays text", () => {
    const charts = [...files].filter(([path]) => path.endsWith(".svg"));
    expect(charts.length).toBeGreaterThan(50);
    for (const [path, svg] of charts) {
      expect(path).toMatch(/^charts\/[\w-]{1,80}\.svg$/);
      expect(svg).not.toMatch(/NaN|Infinity|undefined|[^\P{Cc}\n]|\uffff/u);
      const chart = new DOMParser({ onError: onWarningStopParsing }).parseFromString(svg, "image/svg+xml");
      expect(chart.getElementById("intruder")).toBeNull();
    }
    expect(page).not.toMatch(/NaN|Infinity|undefined|\[object|<b id|<img/);
    expect(page).toContain("&lt;b id=&quot;intruder&quot;&gt;&amp;amp;");
    expect(rows("verdicts", MARKUP)).toHaveLength(1);
  });

  test("counts beyond a float keep every digit", () => {
    expect(column(rows("sequences", "huge"), "sequences").at(-1)).toBe(String(9n ** 400n));
    expect(column(rows("sequences", "huge"), "naive", "old").at(-1)).toBe("1.000e400");
    expect(part("scenario-huge")).toContain("Sequences 1.11 × 10⁴⁰⁰ → 5.60 × 10³⁸¹");
  });

  test("bands of depths add up", () => {
    expect(rows("states", "deep").at(-1)).toMatchObject({ depth: 288, through: 290, states: 3, runningTotal: 291 });
    expect(part("scenario-deep")).toContain("288–300 → 288–290 13 → 3");
  });

  test("a stopped run has no figures, and a new or removed scenario has one version", () => {
    const versions = (scenario) => rows("totals", scenario).map(({ version }) => version);
    expect(["stopped", "removed", "added"].map(versions)).toEqual([["old"], ["old"], ["new"]]);
    expect(part("scenario-stopped")).toContain("today’s rules have no figures");
    expect(part("scenario-stopped")).toContain("outcome won not judged");
    expect(part("scenario-removed")).toContain("outcome won gone");
  });

  test("thousands of labels are cut down, and the chart says so", () => {
    expect(part("scenario-wide")).toContain("keeps the first 200 of the 2,999 labels");
  });
});

test("a chart with room for few labels shows those that changed", () => {
  const strides = Array.from({ length: 30 }, (_, at) => at + 10);
  const { files } = reportOf({ walk: judged(walk(1, strides), walk(1, [...strides, 999])) });
  expect(files.get("charts/walk--actions.svg")).toContain(">999<");
});

test("names that differ only in case or punctuation get charts of their own", () => {
  const same = judged(walk(1), walk(1));
  const { files } = reportOf({ "a/b": same, "A b": same, "a-b-2": same });
  expect([...files.keys()].filter((path) => path.endsWith("--states.svg"))).toHaveLength(3);
});

test("CSV keeps formulas as text, and numbers as numbers", () => {
  const rows = [
    ["=1+1", -2],
    ["+c3", "@a"],
    [" -x", 'a,"b"\nc'],
    ["a;=1", null],
  ];
  expect(csvOf({ columns: ["a", "b"], rows })).toBe(
    `\ufeffa,b\r\n'=1+1,-2\r\n'+c3,'@a\r\n' -x,"a,""b""\nc"\r\n"a;=1",\r\n`,
  );
});

test("rounding never hides a small share, or loses a power of ten", () => {
  expect([0, 1e-9, 0.5, 0.999999, 1].map(chanceText)).toEqual(["0%", "<0.000001%", "50%", "99.9999%", "100%"]);
  expect([1234, "9".repeat(20), "4.470e7"].map((count) => countText(count))).toEqual([
    "1,234",
    "1.00 × 10²⁰",
    "44,700,000",
  ]);
});

test("a game that got shorter keeps its running total, and an outcome that no sample met has 0%", () => {
  const { part } = reportOf({ walk: judged(walk(9, [1]), walk(2, [1]), { samples: { count: 5, depth: 4, seed: 1 } }) });
  expect(part("scenario-walk")).toContain("9 1 → 0 10 → 3");
  expect(part("scenario-walk")).toContain("Share of samples: won 0% → 100%");
  expect(part("chances")).toContain("walk : chance to win – – 0% → 100%");
});

test("blind spots name every cut search with its depth, and the outcomes that it never met", () => {
  const cut = judged(walk(), walk(), { maxDepth: 1 });
  const levels = Object.fromEntries(Array.from({ length: 29 }, (_, at) => [`level/${at}`, cut]));
  const spots = reportOf({ ...levels, "level/whole": judged(walk(), walk()) }).part("blind-spots");
  expect(spots.match(/level\/\d+ : Searched only within 1 step\. Never met the outcome "won"/g)).toHaveLength(29);
});
