import type { Debugger, Profiler, Session } from "node:inspector";
import { fileURLToPath, pathToFileURL } from "node:url";
import { watchReads } from "./loaded-files.js";
import { isProjectFile } from "./project-files.js";
import { SOURCE_FILE, type Span, spansOf, type Usage, type Watch } from "./usage.js";

/** Records what the rules of this thread load and run. Until it is started, it does nothing. */
class Recorder {
  private usage: Usage = { files: [], scripts: [], ran: [] };
  /** All that this thread has imported or read. */
  loadedFiles: () => ReadonlySet<string> = () => new Set();
  private filesSent: number | undefined;
  private session: Session | undefined;
  private isCounting = true;
  /** Each import of a file is a new script to V8, with a number of its own. */
  private readonly parsed = new Map<string, Debugger.ScriptParsedEventDataType>();
  private readonly sent = new Set<string>();

  /** Call it before the rules are imported: V8 counts blocks only in what it compiles afterwards. */
  async start(watch: Watch | undefined): Promise<void> {
    if (watch === undefined) return;
    this.loadedFiles = watchReads();
    this.filesSent = 0;
    if (watch === "files") return;
    // Without this, tsx leaves the source maps out of CommonJS.
    process.setSourceMapsEnabled(true);
    this.session = new (await import("node:inspector")).Session();
    this.session.connect();
    this.session.on("Debugger.scriptParsed", ({ params }) => {
      if (isProjectFile(params.url)) this.parsed.set(params.scriptId, params);
    });
    // The debugger gives the compiled code. It stays on, since V8 drops its counters when it goes off.
    this.ask("Debugger.enable");
    this.ask("Debugger.setSkipAllPauses", { skip: true });
    this.ask("Profiler.enable");
    this.ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  /** Closes the books on what has run so far, so that `disown` cannot reach it. */
  settle(): void {
    if (!this.session) return;
    const { result } = this.ask<Profiler.TakePreciseCoverageReturnType>("Profiler.takePreciseCoverage");
    for (const { scriptId, functions } of result) {
      const script = this.scriptOf(scriptId);
      if (script && this.isCounting) this.usage.ran.push({ script, spans: spansRun(functions) });
    }
  }

  /** What ran since `settle` counts for nothing, and neither does what follows. */
  disown(): void {
    this.isCounting = false;
  }

  /** Says whether what runs from now on counts. */
  count(isCounting: boolean): void {
    if (isCounting !== this.isCounting) this.settle();
    this.isCounting = isCounting;
  }

  /** Nothing that ran since the last `handOver` counts. */
  forget(): void {
    this.disown();
    this.usage.ran = [];
  }

  /** Takes in a helper thread's usage. */
  absorb({ files, scripts, ran }: Usage): void {
    this.usage.files.push(...files);
    this.usage.scripts.push(...scripts);
    this.usage.ran.push(...ran);
  }

  handOver(): Usage | undefined {
    if (this.filesSent === undefined) return undefined;
    this.settle();
    const { files, scripts, ran } = this.usage;
    this.usage = { files: [], scripts: [], ran: [] };
    this.isCounting = true;
    const latest = [...this.loadedFiles()].slice(this.filesSent);
    this.filesSent += latest.length;
    return { files: [...files, ...latest.filter((path) => isProjectFile(pathToFileURL(path).href))], scripts, ran };
  }

  /** The script's id in a usage, if it is the project's source. */
  private scriptOf(scriptId: string): string | undefined {
    const parsed = this.parsed.get(scriptId);
    const path = parsed && fileURLToPath(parsed.url);
    if (!path || !SOURCE_FILE.test(path)) return undefined;
    const id = `${parsed.hash} ${path}`;
    if (!this.sent.has(id)) {
      const { scriptSource } = this.ask<Debugger.GetScriptSourceReturnType>("Debugger.getScriptSource", { scriptId });
      this.usage.scripts.push({ id, path, code: scriptSource, mapUrl: parsed.sourceMapURL || undefined });
      this.sent.add(id);
    }
    return id;
  }

  /** A session with its own thread answers at once. */
  private ask<Result>(method: string, params: object = {}): Result {
    let answer: { error: Error | null; result?: object } | undefined;
    this.session?.post(method, params, (error, result) => {
      answer = { error, result };
    });
    if (!answer || answer.error) throw answer?.error ?? new Error(`V8 did not answer ${method}.`);
    return answer.result as Result;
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
