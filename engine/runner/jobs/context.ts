import type { Scenario } from "../../project/config.js";
import type { Loader } from "../child/loader.js";
import type { Journal } from "../journal.js";
import type { JobProgress } from "../protocol.js";

/** What a job has to work with, inside the process that runs the rules. */
export interface JobContext {
  name: string;
  scenario: Scenario;
  loader: Loader;
  /** Given if the job must leave word of where its process died. */
  journal?: Journal;
  /** How many threads it may use now. */
  threads(): number;
  /** Cheap to call often: `describe` is asked about ten times a second. */
  report(describe: () => JobProgress): void;
}
