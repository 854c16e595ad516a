import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, run, TempProject } from "./support/project.js";

const VITE_PROJECT = {
  "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
  "tsconfig.app.json":
    '{ "compilerOptions": { "useDefineForClassFields": false, "experimentalDecorators": true }, "include": ["src"] }',
  "vite.config.ts": `import { writeFileSync } from "node:fs";
    export default {
      resolve: { alias: { "~": "/src" } },
      define: { BONUS: "1" },
      build: { rollupOptions: { input: "index.html" } },
      plugins: [{
        name: "yaml",
        transform: (text, id) => (id.endsWith(".yaml") ? { code: "export default " + text.split(":")[1], map: null } : null),
        closeBundle: () => writeFileSync("deployed.txt", ""),
      }],
    };`,
  ".env": "VITE_HP=20",
  "src/cards/axe.json": '{ "damage": 6 }',
  "src/cards/bow.json": '{ "damage": 3 }',
  "src/armour.yaml": "armour: 1",
  "src/title.txt": "duel",
  "src/hero.png": "picture",
  "src/style.css": "body { margin: 0 }",
  "src/rules.ts": `import armour from "./armour.yaml";
import picture from "./hero.png";
import "./style.css";
import title from "~/title.txt?raw";
const cards = import.meta.glob("./cards/*.json", { eager: true, import: "default" });
const twice = (_owner, _name, method) => ({ value: (...args) => 2 * method.value(...args) });
class Unit { hp: number; constructor() { this.hp = Number(import.meta.env.VITE_HP); } }
class Foe extends Unit {
  hp!: number;
  @twice scale(damage: number) { return damage; }
}
export const rules = {
  initial: () => ({ hp: new Foe().hp + BONUS, title, picture: typeof picture, flags: [import.meta.env.PROD, import.meta.env.SSR] }),
  actions: () => Object.keys(cards).map((path) => path.slice(8, 11)),
  apply: (state, card: string) => {
    if (state.hp > 99) {
      return state;
    }
    return { ...state, hp: state.hp - new Foe().scale(cards["./cards/" + card + ".json"].damage) + armour };
  },
};`,
  "rulegate.config.ts": `import { defineConfig } from "rulegate";
    import { rules } from "./src/rules";
    export default defineConfig({ scenarios: { a: { rules, maxDepth: 1 }, b: { rules, maxDepth: 2 } } });`,
};

test("a Vite project runs as its own build does, with coverage and patch notes", async () => {
  const project = new TempProject(VITE_PROJECT).install("vite");
  const { stderr, json } = await project.rulegate("replay", "a", "axe", "--json");
  expect([stderr, json().steps[1].fields]).toEqual([
    "",
    { hp: "10", title: '"duel"', picture: '"string"', flags: "[true,false]" },
  ]);
  await project.record();
  project.edit("src/cards/bow.json", "3", "4").edit("src/rules.ts", "return state;", "return { ...state };");
  const { patchNotes, warnings } = (await project.rulegate("check", "--base", "main", "--json")).json();
  expect(patchNotes.map(({ text }) => text)).toEqual(["bow: hp −5 → −7"]);
  expect(warnings).toMatchObject([{ file: "src/rules.ts", line: 17 }]);
  expect(project.has("deployed.txt") || project.has("dist")).toBe(false);
  project.edit("src/rules.ts", "./armour.yaml", "./gone.yaml");
  expect(await project.rulegate("check")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Vite could not build it.*gone\.yaml/s),
  });
});

test("rules in CommonJS still load in a project that has Vite", async () => {
  const project = new TempProject({
    "package.json": '{ "devDependencies": { "vite": "*" } }',
    "rulegate.config.js": `const top = require("node:path").basename(__dirname).length;
      module.exports = { scenarios: { a: { rules: { initial: () => 0, actions: (n) => (n < top ? [1] : []), apply: (n) => n + 1 } } } };`,
  }).install("vite");
  expect((await project.rulegate("explore", "--json")).json().scenarios.a.states.total).toBe(5);
});

test("numbers that differ only in their last digits are laid at the door of Node's version", async () => {
  const project = await new TempProject({
    "rulegate.config.js": `const drift = Number(process.env.DRIFT ?? 0);
      export default { scenarios: { a: { maxDepth: 3, rules: { initial: () => ({ price: 1.1 }), actions: () => ["buy"], apply: ({ price }) => ({ price: price * (1.15 + drift) }) } } } };`,
  }).record();
  // Stands for another Node, on which the same source gives other last digits.
  expect((await project.rulegate("check", { env: { DRIFT: "3e-16" } })).stdout).toContain("recorded on another Node");
  project.edit("rulegate.config.js", "1.15 +", "1.1500000000000004 +");
  expect((await project.rulegate("check")).stdout).toContain("Some numbers differ only in their last digits");
});

test("with Yarn's Plug'n'Play, patch notes come from the old workspace", async () => {
  const project = new TempProject({
    ".gitignore": ".yarn\n.pnp.*\n",
    "yarn.lock": "",
    "package.json": '{ "private": true, "workspaces": ["game", "cards"] }',
    "cards/package.json": '{ "name": "cards", "type": "module", "exports": "./index.ts" }',
    "cards/index.ts": "export const damage: number = 3;",
    "game/package.json":
      '{ "name": "game", "type": "module", "dependencies": { "cards": "workspace:*", "fast-check": "^4", "rulegate": "file:../rulegate.tgz" } }',
    "game/legacy.cjs": 'require("rulegate/fast-check");',
    "game/rulegate.config.ts": `import { damage } from "cards";
      import { defineConfig } from "rulegate";
      import "rulegate/fast-check";
      import "./legacy.cjs";
      export default defineConfig({ scenarios: { a: { maxDepth: 2, rules: { initial: () => ({ hp: 9 }), actions: () => ["hit"], apply: ({ hp }) => ({ hp: hp - damage }) } } } });`,
  });
  await run("tar", ["-czf", project.path("rulegate.tgz"), "--transform=s,^,package/,", "package.json", "dist"], {
    cwd: REPOSITORY,
  });
  const registry = (await run("npm", ["config", "get", "registry"], { cwd: project.root })).stdout.trim();
  const env = {
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_UNSAFE_HTTP_WHITELIST: new URL(registry).hostname,
    YARN_ENABLE_TELEMETRY: "0",
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
  };
  const yarn = (...words) =>
    run(process.execPath, [join(REPOSITORY, "node_modules/@yarnpkg/cli-dist/bin/yarn.js"), ...words], {
      cwd: project.path("game"),
      env,
    });
  expect(await yarn("install")).toMatchObject({ code: 0 });
  expect(await yarn("rulegate", "update")).toMatchObject({ code: 0 });
  project.commit();
  project.edit("cards/index.ts", "3", "4");
  for (const command of ["check", "diff"])
    expect(await yarn("rulegate", command)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("hit: hp −3 → −4"),
    });
});
