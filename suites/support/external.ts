import { TempProject } from "./project.js";

export const CLIMB = `export const rules = {
  initial: (start = 0) => ({ x: start, y: 0 }),
  actions: () => ["east", "north", "jump"],
  apply: ({ x, y }, move) => (move === "east" ? { x: x + 1, y } : move === "north" ? { x, y: y + 1 } : { x: x + 2, y: y + 2 }),
  outcome: ({ x, y }) => (x + y < 30 ? undefined : x > y ? "east" : "north"),
};`;

/** An engine for any such rules. Its arguments name the requests that it knows beyond the two, or a way to fail. */
const ENGINE = `import { writeFileSync, writeSync } from "node:fs";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { rules } from "./rules.js";
const has = (word) => process.argv.includes(word);
const games = new Map();
let most = 0;
const put = (id, state) => {
  games.set(id, state);
  if (has("counts") && games.size > most) writeFileSync("most.txt", String((most = games.size)));
  return { actions: rules.actions(state), view: state, outcome: rules.outcome(state) ?? null };
};
const faults = {
  crash: () => process.exit(3),
  hang: () => {
    writeFileSync("pids.txt", process.pid + " " + spawn(process.execPath, ["-e", "setInterval(() => {}, 99)"]).pid);
    for (;;);
  },
  text: () => "{oops",
  shape: () => ({ actions: "east", view: 0 }),
  huge: () => '{"view":"' + "x".repeat(34e6),
  error: () => ({ error: "no such ledge" }),
};
function answer({ op, id, to, ids, label, start }) {
  if (op === "start") return put(id, rules.initial(start ?? undefined));
  const fault = op === "play" && games.get(id).x === 2 && games.get(id).y === 1 && label === "north" && Object.keys(faults).find(has);
  if (fault) return writeSync(2, "about to fail\\n"), faults[fault]();
  if (op === "play") return put(id, rules.apply(games.get(id), label));
  if (op === "copy" && has(op)) return games.set(to, games.get(id)), {};
  if (op === "drop" && has(op)) return ids.forEach((id) => games.delete(id)), {};
  if (op === "expand" && has(op))
    return { moves: rules.actions(games.get(id)).map((move, at) => put(to[at], rules.apply(games.get(id), move))) };
  return { unsupported: true };
}
console.log("Starting up");
for await (const line of createInterface({ input: process.stdin })) {
  const reply = answer(JSON.parse(line));
  const text = typeof reply === "string" ? reply : JSON.stringify(reply).replace('"BIG', "").replace('BIG"', "");
  process.stdout.write(has("unflushed") ? text : text + "\\n");
}`;

/** `scenarios` may use `rules`, and `engine(words, parts)` for the same rules behind the protocol. */
export function externalProject(scenarios: string, rules = CLIMB) {
  return new TempProject({
    "rules.js": rules,
    "engine.js": ENGINE,
    "rulegate.config.js": `import { external } from "rulegate";
      import { rules } from "./rules.js";
      const engine = (words, parts) => external({ command: [process.execPath, "engine.js", ...words.split(" ")], ...parts });
      export default { scenarios: { ${scenarios} } };`,
  });
}
