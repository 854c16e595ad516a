import { execFile } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import type { Engine } from "./engines.js";
import type { JudgeRequest } from "./judge.js";
import type { Mutant } from "./mutants.js";

const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

/** A user's project, with its own copy of the engine to mutate. */
export class BenchProject {
  readonly engineFolder: string;

  constructor(
    readonly root: string,
    engine: Engine,
  ) {
    const packages = join(root, "node_modules");
    this.engineFolder = join(packages, engine.package);
    cpSync(join(REPOSITORY, "node_modules", engine.package), this.engineFolder, {
      recursive: true,
      filter: (path) => !/\.map$|\.d\.m?ts$/.test(path),
    });
    // Everything else comes from the folder above.
    const shared = join(dirname(root), "node_modules");
    if (!existsSync(shared)) symlinkSync(join(REPOSITORY, "node_modules"), shared);
    const glue = join(REPOSITORY, `bench/detection/games/${engine.name}.ts`);
    cpSync(glue, join(root, "rulegate.config.ts"));
    writeFileSync(join(root, "package.json"), '{ "type": "module" }');
    const contents = `import config from ${JSON.stringify(glue)}; import { differs } from "./judge.js"; import { readFileSync } from "node:fs";
      console.log(differs(config, JSON.parse(readFileSync("request.json", "utf8"))));`;
    buildSync({
      stdin: { contents, resolveDir: join(REPOSITORY, "bench/detection") },
      alias: { rulegate: join(REPOSITORY, "engine/index.ts") },
      outfile: join(root, "judge.mjs"),
      ...{ bundle: true, packages: "external", format: "esm", platform: "node" },
    });
  }

  /** The limit is in seconds of CPU time, so that a busy machine makes no mutant seem to hang. */
  async node(words: string[], limit?: number, env = {}): Promise<{ output: string; seconds: number }> {
    const started = performance.now();
    const options = { cwd: this.root, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const limited = ["sh", "-c", `ulimit -c 0; ulimit -t ${Math.ceil(limit ?? 0)}; exec nice -n 19 "$0" "$@"`];
    const [program, ...rest] = [...(limit === undefined ? [] : limited), process.execPath, ...words];
    const { stdout } = await promisify(execFile)(program, rest, options);
    return { output: stdout, seconds: (performance.now() - started) / 1000 };
  }

  rulegate(...words: string[]): ReturnType<BenchProject["node"]> {
    return this.node([join(REPOSITORY, "dist/cli.js"), ...words]);
  }

  /** A mutant that crashes or hangs differs, and fails the gate too. */
  async differs(request: JudgeRequest, limit?: number): Promise<boolean> {
    writeFileSync(join(this.root, "request.json"), JSON.stringify(request));
    const running = this.node(["--max-old-space-size=1500", "judge.mjs"], limit);
    return request.isReference
      ? running.then(() => false)
      : running.then(
          ({ output }) => output.trim().endsWith("true"),
          () => true,
        );
  }

  async withMutant<Result>({ file, from, to, replacement }: Mutant, use: () => Promise<Result>): Promise<Result> {
    const path = join(this.engineFolder, file);
    const text = readFileSync(path, "utf8");
    writeFileSync(path, text.slice(0, from) + replacement + text.slice(to));
    return use().finally(() => writeFileSync(path, text));
  }
}
