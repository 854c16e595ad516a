import type { Debugger, Profiler, Session } from "node:inspector";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Engine } from "../rules/external/engine.js";
import { pathFrom } from "../util/paths.js";
import { ScriptBranches } from "./branches.js";
import { EngineRecorder } from "./engine-recorder.js";
import { ask } from "./inspect.js";
import { watchReads } from "./loaded-files.js";
import { isProjectFile, OWN_FOLDER } from "./project-files.js";
import { IN_PLAY, ON_IMPORT, type Script, SOURCE_FILE, type Span, spansOf, type Usage, type Watch } from "./usage.js";

const noUsage = (): Usage => ({ files: [], scripts: [], ran: [], branches: { ran: [], totals: {} }, engineLines: [] });

// What rulegate itself calls while the rules are played.
const TOOL =
  /\/node_modules\/(fast-check|pure-rand|cjs-module-lexer|esbuild|get-tsconfig|acorn|picomatch|fastest-levenshtein|error-stack-parser-es|@jridgewell|@sinonjs)\//;

/** Records what the rules of this thread load and run. Until it is started, it does nothing. */
class Recorder {
  /** All that this thread has imported or read. */
  readonly loadedFiles = new Set<string>();
  private usage = noUsage();
  private watch: Watch | undefined;
  private filesSent = 0;
  private readonly readInPlay = new Set<string>();
  private readonly readOnImport = new Set<string>();
  private session: Session | undefined;
  private isCounting = true;
  private ofEngine: EngineRecorder | undefined;
  private root = "";
  private isSource: ((path: string) => boolean) | undefined;
  private parser: typeof import("./parse.js") | undefined;
  /** Each import of a file is a new script to V8, with a number of its own. */
  private readonly parsed = new Map<string, Debugger.ScriptParsedEventDataType>();
  private readonly sent = new Set<string>();
  private readonly branches = new Map<string, ScriptBranches>();

  /** Call it before the rules are imported: V8 counts blocks only in what it compiles afterwards. */
  async start(watch: Watch | undefined): Promise<void> {
    this.watch = watch;
    if (watch === undefined) return;
    if (watch !== "branches")
      watchReads((path) => {
        this.loadedFiles.add(path);
        this.readInPlay.add(path);
      });
    if (watch === "files") return;
    this.parser = await import("./parse.js");
    this.session = new (await import("node:inspector")).Session();
    this.session.connect();
    this.session.on("Debugger.scriptParsed", ({ params }) => {
      const { url } = params;
      if (url.startsWith("file:") && !url.startsWith(OWN_FOLDER) && !TOOL.test(url))
        this.parsed.set(params.scriptId, params);
    });
    // The debugger gives the compiled code. It stays on, since V8 drops its counters when it goes off.
    ask(this.session, "Debugger.enable");
    ask(this.session, "Debugger.setSkipAllPauses", { skip: true });
    ask(this.session, "Profiler.enable");
    ask(this.session, "Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  get countsBranches(): boolean {
    return this.session !== undefined;
  }

  /** The config was imported. What ran since `settle` was no play. */
  async noteImport(root: string, source: readonly string[] | undefined): Promise<void> {
    this.root = root;
    for (const path of this.readInPlay) this.readOnImport.add(path);
    if (this.session && source) this.isSource ??= (await import("./source.js")).sourceMatcher(root, source);
    this.settle(ON_IMPORT);
  }

  /** The next job plays this external engine, or none. Its branches are then the game's, and the glue's are not. */
  follow(engine: Engine | undefined): void {
    if (!this.watch || engine === this.ofEngine?.engine) return;
    this.ofEngine = engine && new EngineRecorder(engine, this.root, this.isSource);
  }

  /** The files of the external engine that is being played. */
  engineFiles(): string[] {
    this.ofEngine?.engine.running();
    this.ofEngine?.take(this.usage, false);
    return [...(this.ofEngine?.files ?? [])];
  }

  /** Closes the books on what has run so far, so that `discard` cannot reach it. */
  settle(when = IN_PLAY): void {
    if (!this.session) return;
    const counted = this.take();
    const isWanted = this.watch === "lines" && this.isCounting;
    const ofEngine = this.ofEngine?.take(this.usage, isWanted);
    if (!isWanted) return;
    for (const { scriptId, functions } of counted) {
      const script = this.scriptOf(scriptId);
      if (script) this.usage.ran.push({ script, spans: spansRun(functions), when });
    }
    if (when === IN_PLAY)
      for (const outcome of ofEngine ?? this.outcomesIn(counted)) this.usage.branches.ran.push(outcome);
  }

  /** The outcomes of the source's branches that ran since it was last asked. */
  takeBranches(): number[] {
    return this.ofEngine?.take(this.usage, false) ?? this.outcomesIn(this.take());
  }

  /** The outcomes in the functions that hold these lines, by the path of their source file. */
  branchesNear(changed: Record<string, number[]>, reach: "within" | "on" = "within"): number[] {
    return [...this.parsed].flatMap(([scriptId, { url }]) => {
      if (!isProjectFile(url)) return [];
      const holds = this.parser?.holdsChange(this.scriptAt(scriptId), changed);
      return (holds && this.branchesOf(scriptId)?.[reach](holds)) || [];
    });
  }

  /** The outcomes of the branches that hold these lines. An external engine does not say where in a file a branch is. */
  branchesOn(changed: Record<string, number[]>): number[] {
    if (!this.ofEngine) return this.branchesNear(changed, "on");
    this.engineFiles();
    return this.ofEngine.branchesIn(Object.keys(changed));
  }

  /** What ran since `settle` counts for nothing, and neither does what follows. */
  discard(): void {
    this.isCounting = false;
  }

  /** Says whether what runs from now on counts. */
  count(isCounting: boolean): void {
    if (isCounting !== this.isCounting) this.settle();
    this.isCounting = isCounting;
  }

  /** Does work that counts for nothing. */
  aside(work: () => void): void {
    const { isCounting } = this;
    if (this.watch === "lines") this.count(false);
    work();
    this.count(isCounting);
  }

  /** No play since the last `handOver` counts. */
  forget(): void {
    this.discard();
    this.usage.ran = this.usage.ran.filter(({ when }) => when === ON_IMPORT);
    this.usage.branches.ran = [];
    this.usage.engineLines = [];
  }

  /** Takes in what a helper thread used. */
  absorb({ files, scripts, ran, branches }: Usage): void {
    this.usage.files.push(...files);
    this.usage.scripts.push(...scripts);
    this.usage.ran.push(...ran);
    this.usage.branches = {
      ran: this.usage.branches.ran.concat(branches.ran),
      totals: { ...this.usage.branches.totals, ...branches.totals },
    };
  }

  handOver(): Usage | undefined {
    if (!this.watch) return undefined;
    if (this.watch === "lines") this.settle();
    // What `source` names counts even if none of it ran.
    for (const scriptId of this.isSource && !this.ofEngine ? this.parsed.keys() : []) this.branchesOf(scriptId);
    this.ofEngine?.take(this.usage, false);
    this.ofEngine?.handOver(this.usage);
    const { usage } = this;
    this.usage = noUsage();
    this.isCounting = true;
    // A module is read once, whoever imports it next.
    const data = [...this.readInPlay].filter((path) => !SOURCE_FILE.test(path));
    usage.playedWith = [...data, ...(this.ofEngine?.files ?? [])].filter((path) => !this.readOnImport.has(path));
    this.readInPlay.clear();
    const latest = [...this.loadedFiles].slice(this.filesSent);
    this.filesSent += latest.length;
    return { ...usage, files: [...usage.files, ...latest].filter((path) => isProjectFile(pathToFileURL(path).href)) };
  }

  private take(): Profiler.ScriptCoverage[] {
    return ask<Profiler.TakePreciseCoverageReturnType>(this.session, "Profiler.takePreciseCoverage").result;
  }

  private outcomesIn(counted: readonly Profiler.ScriptCoverage[]): number[] {
    const ran: number[] = [];
    for (const { scriptId, functions } of counted) this.branchesOf(scriptId)?.addRun(functions, ran);
    return ran;
  }

  /** Undefined unless the script is source, which by default a package's is too. */
  private branchesOf(scriptId: string): ScriptBranches | undefined {
    const parsed = this.parsed.get(scriptId);
    const path = parsed && fileURLToPath(parsed.url);
    if (!path || !this.parser || !SOURCE_FILE.test(path) || this.isSource?.(path) === false) return undefined;
    const key = `${parsed.hash} ${path}`;
    const name = pathFrom(this.root, path).replace(/^.*node_modules\//, "");
    const branches =
      this.branches.get(key) ?? new ScriptBranches(name, this.parser.parseScript(this.scriptAt(scriptId), false).ast);
    this.branches.set(key, branches);
    this.usage.branches.totals[name] = branches.total;
    return branches;
  }

  private scriptAt(scriptId: string): Script {
    const { url, hash, sourceMapURL } = this.parsed.get(scriptId) as Debugger.ScriptParsedEventDataType;
    const { scriptSource } = ask<Debugger.GetScriptSourceReturnType>(this.session, "Debugger.getScriptSource", {
      scriptId,
    });
    const path = fileURLToPath(url);
    return { id: `${hash} ${path}`, path, code: scriptSource, mapUrl: sourceMapURL || undefined };
  }

  /** The script's id in a usage, if its lines are wanted: those of the project's own files, and of all `source`. */
  private scriptOf(scriptId: string): string | undefined {
    const parsed = this.parsed.get(scriptId);
    const path = parsed && fileURLToPath(parsed.url);
    if (!path || !SOURCE_FILE.test(path) || !(isProjectFile(parsed.url) || this.isSource?.(path))) return undefined;
    const id = `${parsed.hash} ${path}`;
    if (!this.sent.has(id)) this.usage.scripts.push(this.scriptAt(scriptId));
    this.sent.add(id);
    return id;
  }
}

/** V8 lists each range before those inside it, and leaves out what has not run since it was last asked. */
function spansRun(functions: readonly Profiler.FunctionCoverage[]): Span[] {
  const ranges = functions.flatMap(({ ranges }) => ranges);
  const marks = new Uint8Array(ranges.reduce((length, { endOffset }) => Math.max(length, endOffset), 0));
  // A count past 2^31 comes out negative.
  for (const { startOffset, endOffset, count } of ranges) marks.fill(count === 0 ? 0 : 1, startOffset, endOffset);
  return spansOf(marks);
}

export const recorder: Recorder = new Recorder();
