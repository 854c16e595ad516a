import type { Usage, Watch } from "../coverage/usage.js";
import type { FaultReport, RecordedFaults, Source } from "../play/fault-list.js";
import type { ScenarioInfo } from "../project/config.js";

/** What a process, and each of its threads, is started with. */
export interface ChildOptions extends LoadOptions {
  watch?: Watch;
  copy?: Copy;
  /** Whether an earlier process ran the `build` commands of this version. */
  isBuilt?: boolean;
  /** It gets ready, and reads the project's files only once it is told to load. */
  waitsToLoad?: boolean;
}

/** Another version of the rules: the top of its files, and that of the work tree, from which it must load nothing. */
export interface Copy {
  top: string;
  workTree: string;
}

export type ToChild =
  | {
      type: "job";
      kind: string;
      scenario: string;
      input: unknown;
      journal?: string;
      keepsModules?: boolean;

      source?: Source;
      recorded: RecordedFaults;
    }
  | { type: "options"; options: ChildOptions }
  | { type: "load" }
  | { type: "threads"; count: number };

export type FromChild =
  | { type: "ready"; scenarios?: ScenarioInfo[]; source?: readonly string[] }
  | { type: "progress"; progress: JobProgress }
  | { type: "done"; result: unknown; printed: Printed; usage?: Usage; faults: FaultReport; moves: number }
  | { type: "refused"; message: string; isInterrupted?: boolean; faults?: FaultReport }
  | { type: "spent"; isForAll: boolean };

export interface LoadOptions {
  configPath: string;
  /** For a thread that imports the config once only, and plays one scenario: that scenario's seed, or 0. It looks at no other. */
  onlySeed?: number;
}

/** What the rules printed: its start, and how many writes there were in all. */
export interface Printed {
  text: string;
  writes: number;
}

/** How far a job has come. */
export interface JobProgress {
  /** For a progress line. */
  text: string;
  /** The number of the state being played, from which to look into a crash. */
  current?: number;
  /** The process may be silent for so long from now on. */
  seconds?: number;
}
