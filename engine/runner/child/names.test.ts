import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { withCheapNames } from "./names.js";

test("functions and classes keep their names, most of them without the helper", () => {
  const source = `const pick = (one, other) => other;
    function outer() {
      const pick = () => 1, step = () => 2, Card = class {};
      function inner() {}
      class Deck {}
      const table = { draw: () => 3 };
      return [pick, step, Card, inner, Deck, table.draw].map(({ name }) => name);
    }
    const note = () => pick(0, "note");
    result = [...outer(), pick.name, note.name, note()];`;
  const { code } = transformSync(source, { keepNames: true, minifyWhitespace: true, format: "esm" });
  const cheap = withCheapNames(code);
  const run = (text) => new Function(`let result; ${text}; return result`)();
  expect([run(cheap), cheap.length]).toEqual([run(source), code.length]);
  expect(cheap).not.toMatch(/(step|draw)[=:]__name|__name\(inner/);
});
