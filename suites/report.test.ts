import { readdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { reportFrom } from "../engine/commands/report.js";
import { TempProject } from "./support/project.js";
import { judged, resultOf, walk } from "./support/report.js";

const CONFIG = `export default { scenarios: { walk: { rules: {
  initial: () => ({ at: 0 }),
  actions: () => ["step"],
  apply: ({ at }) => ({ at: at + 1 }),
  outcome: ({ at }) => (at >= 8 ? "won" : undefined),
} } } };`;

test("a failing gate gets its report beside the config, and exit 0", async () => {
  const project = await new TempProject({ "rulegate.config.mjs": CONFIG, "src/empty": "" }).record();
  project.edit("rulegate.config.mjs", "at + 1", "at + 2");
  const { code, stdout } = await project.rulegate("report", "--base", "main", "--coverage", { cwd: "src" });
  expect(code).toBe(0);
  expect(stdout).toContain(
    "Failed. 1 scenario: 1 collapse.\nAgainst main: 1 scenario changed; needs approval for collapse.",
  );
  expect(stdout).toContain(project.path("rulegate-report/index.html"));
  expect(project.git("status", "--short")).not.toContain("rulegate-report");
  expect(project.read("rulegate-report/index.html")).toContain("The states first differ after 1 step");
  expect(project.read("rulegate-report/index.html")).toContain('<section id="coverage">');
  expect(project.read("rulegate-report/tables/differences.csv")).toContain('walk,base,state,"[""step""]",at,1,2');
});

describe("a saved result", () => {
  const same = judged(walk(1), walk(1));
  const saved = (files = {}) =>
    new TempProject({
      "one.json": JSON.stringify(resultOf({ one: same })),
      "two.json": JSON.stringify(resultOf({ two: same })),
      ...files,
    });
  const write = (project, file, out = "out") =>
    reportFrom(project.path(file), project.root, { out: project.path(out) });
  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .map((path) => path.replaceAll("\\", "/"))
      .filter((path) => /\w\.\w+$/.test(path) && !path.startsWith("."))
      .sort();

  test("is shown without running the rules, and --json lists what was written", async () => {
    const project = saved({ "rulegate.config.mjs": "throw new Error('loaded')" });
    const { code, json } = await project.rulegate("report", "--from", "one.json", "--out", "a/b", "--json");
    expect(code).toBe(0);
    expect(json()).toMatchObject({ passed: true, folder: project.path("a/b"), index: project.path("a/b/index.html") });
    expect(json().files.sort()).toEqual(filesIn(project.path("a/b")));
  });

  test("replaces all of an earlier report, and nothing else", () => {
    const project = saved();
    write(project, "one.json");
    project.write({ "out/notes.txt": "mine", "out/charts/mine--states.svg": "mine" });
    const { files } = write(project, "two.json");
    expect(filesIn(project.path("out"))).toEqual([...files, "notes.txt", "charts/mine--states.svg"].sort());
    expect(files).toContain("charts/two--states.svg");
  });

  test.each(["index.html", "tables/states.csv", "charts"])("does not overwrite somebody's %s", (file) => {
    const project = saved({ [`out/${file}`]: "mine" });
    expect(() => write(project, "one.json")).toThrow(`holds ${file}, which no earlier report lists`);
    expect(project.read(`out/${file}`)).toBe("mine");
    expect(readdirSync(project.path("out"))).toHaveLength(1);
  });

  test("removes nothing outside its folder, by a wrong list or through a link", () => {
    const project = saved({
      "out/.rulegate-report.json": '{ "files": ["../two.json"] }',
      "art/one--states.svg": "mine",
    });
    expect(() => write(project, "one.json")).toThrow("is damaged");
    write(project, "one.json", "linked");
    project.remove("linked/charts");
    symlinkSync(project.path("art"), project.path("linked/charts"), "junction");
    expect(() => write(project, "two.json", "linked")).toThrow("holds charts");
    expect(project.read("art/one--states.svg")).toBe("mine");
  });

  test("is not taken for today's if the rules then fail to load", async () => {
    const project = saved({ "rulegate.config.mjs": "throw new Error('broken')" });
    write(project, "one.json", "rulegate-report");
    const { code, stderr } = await project.rulegate("report");
    expect(code).toBe(2);
    expect(stderr).toContain(`${project.path("rulegate-report/index.html")} is from an earlier run`);
  });

  test("refuses a bad file or folder, and keeps the earlier report", () => {
    const project = saved({ "cut.json": '{ "passed"', "other.json": '{ "passed": true, "scenarios": {} }' });
    write(project, "one.json");
    for (const file of ["cut.json", "other.json"]) expect(() => write(project, file)).toThrow("is not a result");
    for (const file of ["absent.json", "out"]) expect(() => write(project, file)).toThrow("There is no saved result");
    expect(project.has("out/charts/one--states.svg")).toBe(true);
    expect(() => write(project, "one.json", "two.json")).toThrow("is not a folder");
    expect(() => write(project, "one.json", "baselines/report")).toThrow("cannot go under baselines/");
  });
});
