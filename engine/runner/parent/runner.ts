import { basename } from "node:path";
import type { JoinedUsage } from "../../coverage/usage.js";
import { Interrupted } from "../../play/deadline.js";
import { FaultList, type Source } from "../../play/fault-list.js";
import type { Violation } from "../../play/violation.js";
import type { ScenarioInfo } from "../../project/config.js";
import { RulegateError } from "../../util/errors.js";
import type { JobInput, JobKind, JobResult } from "../jobs/all.js";
import type { ChildOptions, Copy, JobProgress, Printed } from "../protocol.js";
import { type Attempt, Crash, withCrashReport } from "./crash.js";
import { type Death, RulesProcess } from "./rules-process.js";

export interface RunnerOptions {
  copy?: Copy;
  /** The most cores to use. */
  jobs: number;
  /** Flags for the Node that runs the rules. */
  nodeFlags?: string[];
  onProgress?(scenario: string, text: string): void;
  onPrinted?(scenario: string, printed: Printed): void;
  /** Told what each job asked of the engine. */
  onMoves?(scenario: string, moves: number): void;
}

export interface JobOptions {
  /** How long its process may be silent. Default: the scenario's time limit. */
  seconds?: number;
  /** Who is playing, for the faults that it meets. */
  source?: Source;
  /** It cannot be run into the same crash twice, so it keeps a journal from the first. */
  isUnrepeatable?: boolean;
  /** It gets a process that has done nothing else. */
  isFresh?: boolean;
  /** It may use the modules that an earlier job of its scenario played with. */
  keepsModules?: boolean;
}

interface Queued extends JobOptions {
  kind: JobKind;
  scenario: ScenarioInfo;
  input: unknown;
  seconds: number;
  /** A file in which to keep the latest call. */
  journal?: string;
  resolve(result: never): void;
  reject(error: unknown): void;
}

const LOAD_SECONDS = 120;
// The process keeps its own time. This is for one that cannot, as when it waits on another.
const GRACE_SECONDS = 20;
// Another process takes longer than this to start, so a short queue is better left to the first.
const WORTH_A_PROCESS_MS = 300;

/** Runs jobs on one config's scenarios in child processes, as many at once as there are cores. */
export class Runner {
  scenarios: ScenarioInfo[] = [];
  source: readonly string[] | undefined;
  private readonly queue: Queued[] = [];
  private readonly processes = new Set<RulesProcess>();
  private readonly idle: RulesProcess[] = [];
  private readonly busy = new Set<RulesProcess>();
  private lanes = 0;
  private isIsolated = false;
  private isClosed = false;
  private prepared: RulesProcess | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly configPath: string,
    readonly options: RunnerOptions,
    /** Given one, the rules are watched, and it gathers what they load and run. */
    readonly usage?: JoinedUsage,
    /** Of every job, by scenario. Runners of one version of the rules share it. */
    readonly faults = new Map<string, FaultList>(),
  ) {}

  faultsOf(name: string): FaultList {
    if (!this.faults.has(name)) this.faults.set(name, new FaultList());
    return this.faults.get(name) as FaultList;
  }

  /** Starts a process ahead of time. It loads the config only on `open`. */
  prepare(): this {
    this.prepared = this.spawn({ waitsToLoad: true });
    return this;
  }

  /** Loads the config. */
  async open(): Promise<void> {
    this.idle.push(await this.start());
  }

  /** Of a scenario that the config has. */
  info(name: string): ScenarioInfo {
    return this.scenarios.find((scenario) => scenario.name === name) as ScenarioInfo;
  }

  /** Its faults go to `faultsOf`. It rejects as Interrupted if one of them was a time-out or a crash. */
  run<Kind extends JobKind>(
    kind: Kind,
    name: string,
    input: JobInput<Kind>,
    options: JobOptions = {},
  ): Promise<JobResult<Kind>> {
    const scenario = this.info(name);
    const attempt = (more: Attempt): Promise<JobResult<Kind>> =>
      new Promise((resolve, reject) => {
        const job = { kind, scenario, seconds: scenario.timeoutSeconds, ...options, ...more };
        this.queue.push({ ...job, input: kind === "measure" ? { ...input, ...more } : input, resolve, reject });
        this.dispatch();
      });
    const onCrash = (violation: Violation): void =>
      this.faultsOf(name).keep({ violation, isWarning: false, source: options.source });
    return withCrashReport(name, attempt, onCrash, options.isUnrepeatable);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.queue.length = 0;
    clearTimeout(this.timer);
    await Promise.all([...this.processes].map((process) => process.end()));
  }

  private dispatch(): void {
    while (this.queue.length > 0 && (this.lanes === 0 || this.idle.length > 0)) void this.work();
    if (this.queue.length === 0 || this.lanes >= this.options.jobs || this.timer) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      const wanted = Math.min(this.options.jobs - this.lanes, this.queue.length);
      for (let lane = 0; lane < wanted; lane++) void this.work();
    }, WORTH_A_PROCESS_MS);
  }

  /** One lane: a process that takes jobs until none are left. */
  private async work(): Promise<void> {
    this.lanes++;
    let process = this.idle.pop();
    try {
      while (this.queue.length > 0) {
        // A job is taken only once the process is ready, so that another lane can get to it first.
        if (!this.isIsolated) process ??= await this.start();
        const job = this.queue.shift();
        if (job?.isFresh) await this.perform(job, undefined);
        else if (job) process = await this.perform(job, process);
      }
    } catch (error) {
      for (const job of this.queue.splice(0)) job.reject(error);
    }
    if (process) this.idle.push(process);
    this.lanes--;
    this.shareThreads();
  }

  /** Returns the process if it can take another job. */
  private async perform(job: Queued, warm: RulesProcess | undefined): Promise<RulesProcess | undefined> {
    const { name, settings } = job.scenario;
    const process = warm ?? (await this.start(settings.random?.seed ?? 0).catch(job.reject));
    if (!process) return undefined;
    let progress: JobProgress = { text: "" };
    process.onProgress = (latest) => {
      progress = { ...progress, ...latest };
      if (latest.text !== "") this.options.onProgress?.(name, latest.text);
    };
    if (!job.keepsModules) this.options.onProgress?.(name, "");
    this.busy.add(process);
    this.shareThreads();
    process.send({
      type: "job",
      kind: job.kind,
      scenario: name,
      input: job.input,
      journal: job.journal,
      keepsModules: job.keepsModules,
      source: job.source,
      recorded: this.faultsOf(name).recorded,
    });
    const answer = await process.answer(job.seconds + GRACE_SECONDS);
    this.busy.delete(process);
    if ("faults" in answer && answer.faults) this.faultsOf(name).join(answer.faults);

    if (answer.type === "done") {
      if (answer.printed.writes > 0) this.options.onPrinted?.(name, answer.printed);
      if (answer.usage) this.usage?.add(answer.usage, name);
      this.options.onMoves?.(name, answer.moves);
      job.resolve(answer.result as never);
      if ((warm && !this.isIsolated) || job.keepsModules) return process;
    } else if (answer.type === "spent") {
      this.isIsolated ||= answer.isForAll;
      this.queue.unshift(job);
    } else if (answer.type === "died") job.reject(new Crash(answer, progress.current ?? 0));
    else if (answer.type === "refused")
      job.reject(new (answer.isInterrupted ? Interrupted : RulegateError)(`${name}: ${answer.message}`));
    await process.end();
    this.processes.delete(process);
    return undefined;
  }

  /** Cores that no scenario is waiting for go to the searches that are running. */
  private shareThreads(): void {
    const count = this.queue.length > 0 ? 1 : Math.max(1, Math.floor(this.options.jobs / this.busy.size));
    for (const process of this.busy) process.send({ type: "threads", count });
  }

  private spawn(own: Pick<ChildOptions, "onlySeed" | "waitsToLoad">): RulesProcess {
    const options = {
      ...own,
      configPath: this.configPath,
      watch: this.usage?.watch,
      copy: this.options.copy,
      isBuilt: this.scenarios.length > 0,
    };
    const process = RulesProcess.start(options, this.options.nodeFlags);
    this.processes.add(process);
    return process;
  }

  private async start(onlySeed?: number): Promise<RulesProcess> {
    if (this.isClosed) throw new RulegateError("The run was ended.");
    const process = this.prepared ?? this.spawn({ onlySeed });
    if (this.prepared) process.send({ type: "load" });
    this.prepared = undefined;
    const answer = await process.answer(LOAD_SECONDS);
    if (answer.type === "refused") throw new RulegateError(answer.message);
    if (answer.type !== "ready") {
      throw new RulegateError(`${basename(this.configPath)}: the process that loads it ${(answer as Death).how}.`);
    }
    this.scenarios = answer.scenarios ?? this.scenarios;
    this.source = answer.source;
    return process;
  }
}
