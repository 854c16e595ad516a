import { join } from "node:path";
import { Interrupted } from "../../play/deadline.js";
import { lineFrom } from "../../play/line.js";
import { misbehaviour, type Violation, violationOn } from "../../play/violation.js";
import { withScratch } from "../../project/scratch.js";
import { type JournalEntry, readJournal } from "../journal.js";
import type { Death } from "./rules-process.js";

/** The process died during a job. */
export class Crash extends Error {
  constructor(
    readonly death: Death,
    /** The last state that it was known to be playing. */
    readonly current: number,
  ) {
    super(death.how);
  }
}

/** How a job is run when it must leave word of where its process died. */
export interface Attempt {
  journal?: string;
  isFresh?: boolean;
  /** The first state of a search that is worth the journal's cost. */
  journalFrom?: number;
}

/**
 * A process may have been worn by other scenarios, so the rules get a new one before they are blamed for a crash. Only that
 * run keeps a journal, which would slow every job.
 */
export async function withCrashReport<Result>(
  name: string,
  attempt: (more: Attempt) => Promise<Result>,
  onCrash: (violation: Violation) => void,
  isUnrepeatable = false,
): Promise<Result> {
  const blame = (crash: unknown, entry?: JournalEntry): never => {
    if (!(crash instanceof Crash)) throw crash;
    const { how, isTimeout } = crash.death;
    const message = `the process that runs the rules ${how}${entry ? `, in or after a call to \`${entry.calling}\`` : ""}`;
    onCrash(violationOn(misbehaviour(isTimeout ? "timeout" : "crash", message), entry && lineFrom(entry, entry.line)));
    throw new Interrupted(`${name}: ${message}.`);
  };
  const journaled = (more: Attempt): Promise<Result> =>
    withScratch((folder) => {
      const journal = join(folder, "journal");
      return attempt({ ...more, journal }).catch((error) => blame(error, readJournal(journal)));
    });
  if (isUnrepeatable) return journaled({});
  return attempt({}).catch((error) =>
    error instanceof Crash && !error.death.isTimeout
      ? journaled({ isFresh: true, journalFrom: error.current })
      : blame(error),
  );
}
