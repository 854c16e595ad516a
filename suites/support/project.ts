import { execFileSync, spawn } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(REPOSITORY, "dist/cli.js");

/** For a step that only sets a test up. It writes the same bytes, and spares the other tests a second process. */
export const ONE_JOB = ["--jobs", "1"];

const made: string[] = [];
afterAll(() => {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** The environment of a user's shell, without what vitest and CI put there. Extra certificates triple Node's start-up. */
export function userEnvironment(extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(CI$|VITEST|GITHUB_|GIT_|FORCE_COLOR|NO_COLOR|npm_|NODE_EXTRA_CA_CERTS)/.test(name),
  );
  return { ...Object.fromEntries(inherited), ...extra };
}

export function run(command: string, args: string[], { cwd, env = {}, input = "" }) {
  const child = spawn(command, args, { cwd, env: userEnvironment(env) });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      output[stream] += chunk;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  return new Promise<{ code: number | null; stdout: string; stderr: string; json(): ReturnType<typeof JSON.parse> }>(
    (resolve, reject) => {
      child.on("error", reject);
      child.on("close", (code) => resolve({ code, ...output, json: () => JSON.parse(output.stdout) }));
    },
  );
}

/** A user's project in a temporary folder, which is removed after the file's tests. */
export class TempProject {
  readonly root: string;

  constructor(files: Record<string, string | Uint8Array> = {}, name = "game") {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "rulegate-test-")));
    made.push(folder);
    this.root = join(folder, name);
    this.write({ "package.json": '{ "type": "module" }', ".gitignore": "node_modules\n", ...files });
  }

  path(file: string) {
    return join(this.root, file);
  }

  write(files: Record<string, string | Uint8Array>) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
    return this;
  }

  read(file: string) {
    return readFileSync(this.path(file), "utf8");
  }

  has(file: string) {
    return existsSync(this.path(file));
  }

  remove(file: string) {
    rmSync(this.path(file), { recursive: true });
    return this;
  }

  /** Fails if the text is not there, so that a test cannot pass by changing nothing. */
  edit(file: string, from: string, to: string) {
    const text = this.read(file);
    if (!text.includes(from)) throw new Error(`${file} does not hold: ${from}`);
    return this.write({ [file]: text.replace(from, () => to) });
  }

  /** Makes one of this repository's packages, or rulegate itself, importable as `as`. */
  install(name: string, as = name, folder = "") {
    const link = this.path(join(folder, "node_modules", as));
    mkdirSync(dirname(link), { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(name === "rulegate" ? REPOSITORY : join(REPOSITORY, "node_modules", name), link, "junction");
    return this;
  }

  /** Copies a bundled game to a folder of its name. */
  addGame(game: string) {
    cpSync(join(REPOSITORY, "games", game), this.path(game), {
      recursive: true,
      filter: (path) => !path.endsWith(".test.ts"),
    });
    return game === "ashdeck" ? this.install("jsonc-parser").install("fastest-levenshtein") : this;
  }

  /** Copies what this repository has stored for one of its scenarios. */
  addBaselines(scenario: string) {
    const files = [".json", ".corpus.jsonl"].map((ending) => `baselines/${scenario}${ending}`);
    return this.write(Object.fromEntries(files.map((file) => [file, readFileSync(join(REPOSITORY, file))])));
  }

  git(...args: string[]) {
    const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((setting) => [
      "-c",
      setting,
    ]);
    return execFileSync("git", [...settings, ...args], {
      cwd: this.root,
      encoding: "utf8",
      env: userEnvironment(),
      stdio: "pipe",
    }).trim();
  }

  /** Commits everything, in a new repository if need be. Returns the commit. */
  commit(message = "Change") {
    if (!this.has(".git")) this.git("init", "--initial-branch=main");
    this.git("add", "--all");
    this.git("commit", "--allow-empty", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  /** Runs the built command. A last argument that is an object may give `cwd` (within the project), `env` and `input`. */
  rulegate(...args: (string | { cwd?: string; env?: object; input?: string })[]) {
    const options = typeof args.at(-1) === "object" ? (args.pop() as { cwd?: string }) : {};
    return run(process.execPath, [CLI, ...(args as string[])], { ...options, cwd: this.path(options.cwd ?? "") });
  }

  /** Records the baselines and commits. */
  async record() {
    const { code, stdout, stderr } = await this.rulegate("update", "--accept", "collapse,weakened", ...ONE_JOB);
    if (code !== 0) throw new Error(stdout + stderr);
    this.commit("Record the baselines");
    return this;
  }
}
