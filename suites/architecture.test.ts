import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "./support/project.js";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");

/** Each import of the source files under a folder, with the path of its target from the repository. */
function importsUnder(folder) {
  const files = readdirSync(join(REPOSITORY, folder), { recursive: true, encoding: "utf8" })
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`)
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"));
  return files.flatMap((file) =>
    [...read(file).matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, name]) => ({
      file,
      target: name.startsWith(".") ? posix.join(posix.dirname(file), name) : name,
    })),
  );
}

const table = read("docs/architecture.md")
  .split("\n\n")
  .find((block) => block.startsWith("| Folder"));
const rows = table
  .split("\n")
  .slice(2)
  .map((row) => row.split("|")[1].match(/\w+/g));
const rankOf = (path) => rows.findIndex((folders) => folders.includes(path.split("/")[1]));
const imports = importsUnder("engine").filter(({ file }) => file !== "engine/index.ts");

test("the manual lists every folder, and each imports only from those above it", () => {
  const folders = readdirSync(join(REPOSITORY, "engine")).filter((name) => name !== "index.ts");
  expect(rows.flat().sort()).toEqual(folders.sort());
  const isAllowed = ({ file, target }) =>
    file.split("/")[1] === target.split("/")[1] || (rankOf(target) >= 0 && rankOf(target) < rankOf(file));
  expect(imports.filter(({ target }) => /^(engine|games)\//.test(target)).filter((one) => !isAllowed(one))).toEqual([]);
});

test("nothing above `coverage` does I/O, but engines' adapters and the value book", () => {
  const isIo = ({ target }) => /^(node:(fs|child_process|https?|net)\b|cross-spawn)/.test(target);
  const files = imports.filter(isIo).map(({ file }) => file);
  expect(new Set(files.filter((file) => rankOf(file) < rankOf("engine/coverage")))).toEqual(
    new Set([
      ...["build", "kill", "process"].map((name) => `engine/rules/external/${name}.ts`),
      "engine/rules/settling.ts",
      "engine/fuzz/book/database.ts",
    ]),
  );
});

test("the bundled games use the public API only", () => {
  const targets = importsUnder("games").map(({ target }) => target);
  expect(targets).toContain("rulegate");
  expect(targets.filter((target) => target.startsWith("engine/"))).toEqual([]);
});
