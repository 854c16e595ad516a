import { resolve } from "node:path";
import { hashWord } from "../hash/hash.js";
import type { Engine } from "../rules/external/engine.js";
import type { EngineCoverage } from "../rules/external/replies.js";
import { seedAt } from "../rules/generator.js";
import { pathFrom } from "../util/paths.js";
import { isFile } from "./project-files.js";
import type { Usage } from "./usage.js";

/** Keeps what an external engine says that it loaded and ran, in the terms of a usage. */
export class EngineRecorder {
  /** All that it has loaded or read, and what its commands name. */
  readonly files = new Set<string>();
  private readonly code = new Map<string, { name: string; key: number; lines: number[]; branches: number }>();
  private readonly replies: EngineCoverage[] = [];

  constructor(
    readonly engine: Engine,
    private readonly root: string,
    private readonly isSource: ((path: string) => boolean) | undefined,
  ) {
    for (const path of engine.namedFiles.filter(isFile)) this.files.add(path);
    engine.watch((reply) => this.replies.push(reply));
  }

  /** The branches that ran since it was last asked. With `keepsLines`, the lines go into the usage. */
  take(usage: Usage, keepsLines: boolean): number[] {
    this.engine.takeCoverage();
    const ran: number[] = [];
    for (const { files, lines, branches } of this.replies.splice(0)) {
      for (const [file, about] of Object.entries(files)) this.add(resolve(this.root, file), about);
      for (const [file, numbers] of Object.entries(branches)) {
        const code = this.code.get(resolve(this.root, file));
        if (code) for (const number of numbers) ran.push(seedAt(code.key, number));
      }
      for (const [file, numbers] of Object.entries(keepsLines ? lines : {}))
        usage.engineLines.push({ path: resolve(this.root, file), lines: numbers, hasRun: true });
    }
    for (const { name, branches } of this.code.values()) usage.branches.totals[name] = branches;
    return ran;
  }

  branchesIn(paths: readonly string[]): number[] {
    const files = paths.flatMap((path) => this.code.get(path) ?? []);
    return files.flatMap(({ key, branches }) => Array.from({ length: branches }, (_, number) => seedAt(key, number)));
  }

  /** Adds the lines that could have run. */
  handOver(usage: Usage): void {
    for (const [path, { lines }] of this.code) usage.engineLines.push({ path, lines, hasRun: false });
    usage.files.push(...this.files);
  }

  private add(path: string, { lines, branches = 0 }: EngineCoverage["files"][string]): void {
    this.files.add(path);
    if (!lines || this.isSource?.(path) === false) return;
    const name = pathFrom(this.root, path).replace(/^.*\/(site|dist)-packages\//, "");
    this.code.set(path, { name, key: hashWord(name), lines, branches });
  }
}
