import { expect, test } from "vitest";
import { ALIASES, counting } from "./support/counting.js";
import { TempProject } from "./support/project.js";
import { statesIn } from "./support/states.js";

const OGRE = "class Unit { hp = 3; } class Ogre extends Unit { hp!: number; } export const top = new Ogre().hp;";

test.each<[string, Record<string, string>]>([
  [
    "a file gets the options of the tsconfig that includes it",
    {
      "tsconfig.json":
        '{ "compilerOptions": { "useDefineForClassFields": false }, "references": [{ "path": "./test.json" }, { "path": "./gone.json" }] }',
      "test.json": '{ "include": ["test"], "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
      "rulegate.config.ts": counting(
        "class Unit { hp = 3; } class Ogre extends Unit { hp!: number; } const top = new Ogre().hp;",
      ),
    },
  ],
  [
    "a package of a monorepo gets the options of its own tsconfig",
    {
      "tsconfig.json": '{ "files": [], "references": [{ "path": "./packages/engine" }] }',
      "packages/engine/tsconfig.json": '{ "compilerOptions": { "target": "ES2020" }, "include": ["src"] }',
      "packages/engine/src/ogre.ts": OGRE,
      "rulegate.config.ts": counting('import { top } from "./packages/engine/src/ogre";'),
    },
  ],
  [
    "a package of a monorepo gets its own aliases",
    {
      "tsconfig.json": ALIASES,
      "src/limits.ts": "export const top = 9;",
      "packages/engine/tsconfig.json": ALIASES,
      "packages/engine/src/limits.ts": "export const top = 3;",
      "packages/engine/src/index.ts": 'export { top } from "@/limits";',
      "rulegate.config.ts": counting('import { top } from "./packages/engine/src/index";'),
    },
  ],
  [
    "the tsconfig of a copied library may extend one that is not installed",
    {
      "vendor/engine/tsconfig.json": '{ "extends": "@tsconfig/absent/tsconfig.json" }',
      "vendor/engine/index.ts": "export const top: number = 3;",
      "rulegate.config.ts": counting('import { top } from "./vendor/engine/index";'),
    },
  ],
  [
    "a tsconfig that lists only the program's first file is for its imports too",
    {
      "tsconfig.json": '{ "compilerOptions": { "target": "ES2020" }, "files": ["src/main.ts"] }',
      "src/ogre.ts": OGRE,
      "rulegate.config.ts": counting('import { top } from "./src/ogre";'),
    },
  ],
  [
    "a file that the tsconfig does not list may import a type as it does a value",
    {
      "tsconfig.json": '{ "compilerOptions": { "verbatimModuleSyntax": true }, "files": ["src/main.ts"] }',
      "rulegate.config.ts": counting('import { Rules } from "rulegate"; const top = 3;'),
    },
  ],
  [
    "a file that the tsconfig leaves out does not get its target",
    {
      "tsconfig.json": '{ "compilerOptions": { "target": "ES2020" }, "include": ["client"] }',
      "server/ogre.ts": OGRE,
      "rulegate.config.ts": counting('import * as ogre from "./server/ogre"; const top = ogre.top ? 0 : 3;'),
    },
  ],
  [
    "a tsconfig without a target leaves it to the project's",
    {
      "node_modules/typescript/package.json": '{ "version": "5.9.3" }',
      "tsconfig.json": '{ "compilerOptions": { "target": "ES2022" } }',
      "shared/tsconfig.json": '{ "compilerOptions": { "noEmit": true } }',
      "shared/ogre.ts": OGRE,
      "rulegate.config.ts": counting('import * as ogre from "./shared/ogre"; const top = ogre.top ? 0 : 3;'),
    },
  ],
  ...[
    ["5.9.3", "top"],
    ["6.0.2", "top === undefined ? 3 : 0"],
  ].map(([version, expected]) => [
    `a tsconfig without a target has that of TypeScript ${version}`,
    {
      "node_modules/typescript/package.json": `{ "version": "${version}" }`,
      "tsconfig.json": "{}",
      "ogre.ts": OGRE,
      "rulegate.config.ts": counting(`import * as ogre from "./ogre"; const top = ogre.${expected};`),
    },
  ]),
])("%s", async (_what, files) => {
  expect(await statesIn(new TempProject(files))).toEqual([4]);
});
