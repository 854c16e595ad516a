import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir, totalmem } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { CONTESTS, type Contest, type Contestant } from "./contests.js";
import { hasSpin } from "./peers/spin.js";
import { median, type Run, timeProcess } from "./process.js";

// npm run bench [-- [--runs N] [--against FOLDER] [name…]]. It prints a Markdown table.

const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "3" }, against: { type: "string" } },
  allowPositionals: true,
});
const runs = Number(values.runs);
const stranger = positionals.find((word) => !CONTESTS.some(({ name }) => name.startsWith(word)));
if (stranger !== undefined || !Number.isInteger(runs) || runs < 1) {
  console.error(
    `Usage: npm run bench -- [--runs N] [--against FOLDER] [name…]\nNames: ${CONTESTS.map(({ name }) => name).join(", ")}`,
  );
  process.exit(2);
}
const isAsked = ({ name, isLong }: Contest): boolean =>
  isLong ? positionals.includes(name) : positionals.length === 0 || positionals.some((word) => name.startsWith(word));
const isSpinHere = hasSpin();

/** The same run with another built checkout of rulegate. */
function inCheckout(contestant: Contestant, cwd: string): Contestant {
  return {
    ...contestant,
    name: `${contestant.name}, in ${basename(cwd)}`,
    prepare(scratch) {
      const here = process.cwd();
      process.chdir(cwd);
      const command = contestant.prepare(scratch);
      process.chdir(here);
      return { ...command, cwd };
    },
  };
}

async function hold(contest: Contest, scratch: string): Promise<void> {
  const ours = contest.contestants.filter(({ needsSpin }) => isSpinHere || !needsSpin);
  const { against } = values;
  const contestants = ours.flatMap((one) => (against && !one.isPeer ? [one, inCheckout(one, resolve(against))] : one));
  const commands = contestants.map(({ prepare }) => prepare(scratch));
  const results: Run[][] = contestants.map(() => []);
  const remarks: (string | undefined)[] = [];
  let { states } = contest;
  // Taking turns spreads the machine's moods over all of them.
  for (let round = 0; round < (contest.isLong ? 1 : runs); round++) {
    for (const [at, { name, count, remark }] of contestants.entries()) {
      const run = await timeProcess(commands[at]);
      const found = count?.(run);
      states ??= found;
      if (found !== states) throw new Error(`${contest.name}: ${name} found ${found} states, not ${states}.`);
      results[at].push(run);
      // It may read a file that the next contestant writes over.
      remarks[at] = remark?.(run, scratch);
    }
  }
  const times = results.map((list, at) => median(list.map((run) => contestants[at].seconds?.(run) ?? run.seconds)));
  for (const [at, { name }] of contestants.entries()) {
    const memory = median(results[at].map(({ megabytes }) => megabytes));
    const note = remarks[at] ? ` (${remarks[at]})` : "";
    const lead = at === 0 ? [contest.name, states?.toLocaleString("en") ?? ""] : ["", ""];
    console.log(
      `| ${[...lead, name + note, times[at].toFixed(2), (times[at] / times[0]).toFixed(2), memory.toFixed(0)].join(" | ")} |`,
    );
  }
}

const gibibytes = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, ${gibibytes} GiB, Node ${process.version}. Medians of ${runs} runs.`,
);
if (!isSpinHere) console.log("SPIN is skipped: it needs `spin` and a C compiler (apt-get install spin gcc).");
console.log("\n| Workload | States | Search | Seconds | Ratio | Peak MiB |\n| --- | ---: | --- | ---: | ---: | ---: |");
const scratch = mkdtempSync(join(tmpdir(), "rulegate-bench-"));
try {
  for (const contest of CONTESTS.filter(isAsked)) await hold(contest, scratch);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
