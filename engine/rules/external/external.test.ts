import { expect, test } from "vitest";
import { explore, external } from "../../index.js";

/** It lists `bluff` and `dig` and refuses both, but `dig` only after it has dug. */
const ENGINE = `
  const games = new Map();
  const put = (id, steps) => {
    games.set(id, steps);
    return { actions: ["bluff", "dig", "walk"], view: { steps }, outcome: steps < 3 ? null : "home" };
  };
  const answer = ({ op, id, label }) => {
    if (op === "start") return put(id, 0);
    if (op !== "play") return { unsupported: true };
    if (label === "walk") return put(id, games.get(id) + 1);
    return label === "dig" ? { illegal: true, changed: ["dug"] } : { illegal: true };
  };
  require("node:readline")
    .createInterface({ input: process.stdin })
    .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));`;

test("what one refused move changed is not laid to the next refusal", () => {
  const { violations, warnings } = explore(external({ command: [process.execPath, "-e", ENGINE] }), {
    known: [{ check: "refusal-changes", label: "dig", reason: "it digs first" }],
    samples: { count: 5, depth: 5, seed: 1 },
  });
  expect({ violations, warnings }).toEqual({ violations: [], warnings: [] });
});
