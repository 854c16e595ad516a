import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { hashText } from "../../engine/hash/hash.js";
import { withScratch } from "../../engine/project/scratch.js";
import { makeIgnoredFolder } from "../../engine/project/write.js";
import { clipped, percent } from "../../engine/util/text.js";
import { median } from "../process.js";
import { ENGINES, type Engine } from "./engines.js";
import type { JudgeRequest } from "./judge.js";
import { type Mutant, shuffled } from "./mutants.js";
import { BenchProject } from "./project.js";

// npm run bench:detection [-- [--mutants N] [--seeds 1,2,3] [name…]]

const { values, positionals } = parseArgs({
  options: { mutants: { type: "string" }, seeds: { type: "string", default: "1,2,3" } },
  allowPositionals: true,
});
if (positionals.some((word) => !ENGINES.some(({ name }) => name === word))) {
  console.error(
    `Usage: npm run bench:detection -- [--mutants N] [--seeds 1,2,3] [name…]\nNames: ${ENGINES.map(({ name }) => name).join(", ")}`,
  );
  process.exit(2);
}

/** All but the corpus's verdict take long to find, and follow from the engine and its config alone. */
const CACHE = fileURLToPath(new URL("../../.rulegate/detection", import.meta.url));
type Verdicts = Partial<Record<JudgeRequest["asks"], boolean>>;

async function checkSeconds(project: BenchProject): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < 3; run++) times.push((await project.rulegate("check")).seconds);
  return median(times);
}

async function judgeAll(
  engine: Engine,
  projects: BenchProject[],
  mutants: Mutant[],
  request: JudgeRequest,
  patience: number,
): Promise<Verdicts[]> {
  const cacheFile = join(CACHE, `${hashText([readFileSync(request.file, "utf8"), engine.name])}.json`);
  const cache: Record<string, Verdicts> = existsSync(cacheFile) ? JSON.parse(readFileSync(cacheFile, "utf8")) : {};
  const { default: config } = await import(`./games/${engine.name}.js`);
  const wanted = Number(values.mutants ?? engine.wanted);
  const verdicts: Verdicts[] = [];
  const judgeOne = async (project: BenchProject, mutant: Mutant): Promise<Verdicts> => {
    const known = cache[hashText(mutant)] ?? {};
    const differs = (more: Partial<JudgeRequest>): Promise<boolean> =>
      project.withMutant(mutant, () => project.differs({ ...request, ...more }, patience));
    const starts = known.oracle === undefined ? engine.startsFor?.(mutant, config) : undefined;
    const own = starts && { starts, file: join(project.root, "reference.json") };
    if (own && starts.length > 0) await project.differs({ ...request, ...own, isReference: true });
    known.oracle ??= starts?.length !== 0 && (await differs({ ...own, asks: "oracle" }));
    if (known.oracle) known.search ??= await differs({ asks: "search" });
    if (known.oracle) known.samples ??= known.search || (await differs({ asks: "samples" }));
    cache[hashText(mutant)] = known;
    writeFileSync(cacheFile, JSON.stringify(cache));
    const corpus = known.oracle && (known.search || (await differs({ asks: "corpus" })));
    if (known.oracle && !corpus) console.log(`  missed: ${describe(project, mutant)}`);
    return { ...known, corpus };
  };
  let next = 0;
  const work = async (project: BenchProject): Promise<void> => {
    while (next < mutants.length && verdicts.filter(({ oracle }) => oracle).length < wanted) {
      const at = next++;
      verdicts[at] = await judgeOne(project, mutants[at]);
    }
  };
  await Promise.all(projects.map(work));
  return verdicts.filter(({ oracle }) => oracle).slice(0, wanted);
}

function describe({ engineFolder }: BenchProject, { file, from, to, replacement, entry = "" }: Mutant): string {
  const text = readFileSync(join(engineFolder, file), "utf8");
  const short = (code: string): string => clipped(code.replace(/\s+/g, " "), 70);
  return `${file}:${text.slice(0, from).split("\n").length} ${entry} ${short(text.slice(entry ? text.lastIndexOf("\n", from) : from, to))} → ${short(replacement)}`;
}

/** How many mutants the corpus of this seed catches. */
async function hold(engine: Engine, seed: string, scratch: string): Promise<number> {
  const projects = Array.from(
    { length: availableParallelism() },
    (_, at) => new BenchProject(join(scratch, `${engine.name}-${seed}-${at}`), engine),
  );
  const [first] = projects;
  await first.rulegate("update");
  const without = await checkSeconds(first);
  const { output } = await first.rulegate("fuzz", "--seconds", String(engine.fuzzSeconds), "--seed", seed);
  console.log(`\n${engine.name}, seed ${seed}\n${output.split("\n", 3).join("\n")}`);
  const withCorpus = await checkSeconds(first);
  console.log(
    `  check: ${without.toFixed(1)} s without the corpus, ${withCorpus.toFixed(1)} s with it (${(withCorpus / without).toFixed(2)}×)`,
  );
  if (engine.name === "showdown") {
    const { output } = await first.node(
      ["--import", "tsx", fileURLToPath(new URL("showdown-reach.ts", import.meta.url)), String(withCorpus)],
      undefined,
      { TSX_TSCONFIG_PATH: fileURLToPath(new URL("../../tsconfig.json", import.meta.url)) },
    );
    console.log(output.trimEnd());
  }
  for (const { root } of projects.slice(1))
    cpSync(join(first.root, "baselines"), join(root, "baselines"), { recursive: true });

  for (const [name, mutant] of Object.entries(engine.pastFaults?.(first.engineFolder) ?? {})) {
    const isFound = await first.withMutant(mutant, () =>
      first.rulegate("check").then(
        () => false,
        ({ code }) => code === 1,
      ),
    );
    console.log(`  ${name}: ${isFound ? "found" : "missed"} by check`);
  }

  const { runSteps, longestRun, samples } = engine;
  const request: JudgeRequest = {
    file: join(scratch, `${engine.name}.json`),
    asks: "oracle",
    runSteps,
    longestRun,
    samples,
  };
  const started = performance.now();
  await first.differs({ ...request, isReference: true });
  // Only a mutant that hangs takes this long.
  const patience = 3 * ((performance.now() - started) / 1000 + availableParallelism() * withCorpus);
  const reached = await reachedBy(first, request);
  const mutants = shuffled(await engine.mutants(first.engineFolder), 1).filter(
    (mutant) => engine.startsFor || reached(mutant),
  );
  const verdicts = await judgeAll(engine, projects, mutants, request, patience);
  if (verdicts.length === 0) throw new Error(`No mutant of ${engine.name} changes play.`);
  const caught = (by: keyof Verdicts): string => {
    const count = verdicts.filter((verdict) => verdict[by]).length;
    return `${count} (${percent(count / verdicts.length)})`;
  };
  console.log(
    `  Of ${verdicts.length} mutants that change play: the search ${caught("search")}, with samples ${caught("samples")}, with the corpus ${caught("corpus")}`,
  );
  return verdicts.filter(({ corpus }) => corpus).length;
}

/** A mutant in code that the random runs never enter cannot change them, so it need not be tried. */
async function reachedBy(project: BenchProject, request: JudgeRequest): Promise<(mutant: Mutant) => boolean> {
  const folder = join(project.root, "v8");
  writeFileSync(join(project.root, "request.json"), JSON.stringify(request));
  await project.node(["judge.mjs"], undefined, { NODE_V8_COVERAGE: folder });
  // Each thread writes a file of its own.
  const scripts = readdirSync(folder).flatMap(
    (name): Profiler.ScriptCoverage[] => JSON.parse(readFileSync(join(folder, name), "utf8")).result,
  );
  return ({ file, from }) => {
    const ranges = scripts
      .find(({ url }) => url === pathToFileURL(join(project.engineFolder, file)).href)
      ?.functions.flatMap(({ ranges }) => ranges);
    return !!ranges?.findLast(({ startOffset, endOffset }) => startOffset <= from && from < endOffset)?.count;
  };
}

makeIgnoredFolder(dirname(CACHE));
mkdirSync(CACHE, { recursive: true });
await withScratch(async (scratch) => {
  for (const engine of ENGINES.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
    const caught: number[] = [];
    for (const seed of values.seeds.split(",")) caught.push(await hold(engine, seed, scratch));
    console.log(
      `\n${engine.name}: the corpus catches ${Math.min(...caught)} to ${Math.max(...caught)}, over seeds ${values.seeds}`,
    );
  }
});
