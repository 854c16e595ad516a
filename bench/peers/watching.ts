import { spawn } from "node:child_process";
import { on } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { median } from "../process.js";
import { replaceIn } from "../projects.js";

// Saves a card five times under `check --watch`, and prints the median of the seconds until its patch notes.

const [config] = process.argv.slice(2);
const child = spawn(process.execPath, ["dist/cli.js", "check", "--watch", "--config", config]);
const chunks = on(child.stdout, "data");

async function report(): Promise<string> {
  let text = "";
  while (!text.includes("Watching for changes")) text += (await chunks.next()).value;
  return text;
}

await report();
const times: number[] = [];
for (const [from, to] of [
  [5, 4],
  [4, 3],
  [3, 2],
  [2, 6],
  [6, 7],
  [7, 5],
]) {
  await setTimeout(1000);
  const started = performance.now();
  replaceIn(join(config, "../ashdeck/spec.json"), `"block": ${from}`, `"block": ${to}`);
  if ((await report()).includes(`guard: block +5 → +${to}`)) times.push((performance.now() - started) / 1000);
}
child.kill();
if (times.length < 5) throw new Error("A save got no patch notes.");
console.log(median(times));
