import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "libsql";
import { messageOf, RulegateError } from "../../util/errors.js";

export type Database = Sqlite.Database;

/** "rgvb", in SQLite's header, tells a value book from any other database. */
const APPLICATION_ID = 0x72677662;
const SCHEMA_VERSION = 1;
const WAIT_MS = 15_000;
const RETRY_MS = 50;

// Books of this schema must open in every later release. A change needs a new version, and a migration.
const SCHEMA = `
  CREATE TABLE chapters (
    id INTEGER PRIMARY KEY,
    scenario TEXT NOT NULL,
    metric TEXT NOT NULL,
    rules TEXT NOT NULL,
    is_set_aside INTEGER NOT NULL DEFAULT 0,
    steps INTEGER NOT NULL DEFAULT 0,
    violation_labels TEXT
  );
  CREATE TABLE best_lines (
    chapter INTEGER PRIMARY KEY REFERENCES chapters,
    value REAL NOT NULL,
    is_complete INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    labels TEXT NOT NULL
  );
  CREATE TABLE states (
    chapter INTEGER NOT NULL REFERENCES chapters,
    key BLOB NOT NULL,
    action_values BLOB NOT NULL,
    max_value REAL NOT NULL,
    PRIMARY KEY (chapter, key)
  ) WITHOUT ROWID;
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${SCHEMA_VERSION};
`;

/** Opens a value book, or makes one of a missing or empty file. Any other file is refused, and left as it is. */
export async function openDatabase(path: string): Promise<Database> {
  // SQLite takes a file of one byte for an empty one, and would write over it.
  if (statSync(path, { throwIfNoEntry: false })?.size === 1) throw notABook(path);
  const database = explained(path, () => new Sqlite(path));
  try {
    database.exec(`PRAGMA busy_timeout = ${WAIT_MS}`);
    if (isBlank(database, path)) {
      // Another run may have got there first.
      inTransaction(database, () => isBlank(database, path) && database.exec(SCHEMA));
    }
    // With a write-ahead log, reading never waits for another run. SQLite does not wait for this switch by itself.
    for (let waited = 0; waited < WAIT_MS && !trySwitch(database, "WAL"); waited += RETRY_MS) await sleep(RETRY_MS);
    database.exec("PRAGMA synchronous = NORMAL");
    return database;
  } catch (error) {
    database.close();
    throw explanationOf(path, error);
  }
}

/** Folds the log into the book, so that the last run to leave leaves one file. */
export function closeDatabase(database: Database): void {
  database.exec("PRAGMA busy_timeout = 0");
  trySwitch(database, "DELETE");
  database.close();
}

export function inTransaction<Result>(database: Database, work: () => Result): Result {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    // On a full disk SQLite has rolled back already, and doing so again would hide the cause.
    if (database.inTransaction) database.exec("ROLLBACK");
    throw error;
  }
}

/** Puts what goes wrong with the file into words for the user. */
export function explained<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw explanationOf(path, error);
  }
}

function explanationOf(path: string, error: unknown): RulegateError {
  if (error instanceof RulegateError) return error;
  if (/not a database/.test(messageOf(error))) return notABook(path);
  return new RulegateError(
    `The book ${path} cannot be used: ${messageOf(error)}. If it is damaged, delete it, or name another with --book.`,
  );
}

function notABook(path: string): RulegateError {
  return new RulegateError(`${path} is not a rulegate value book, and was left as it is. Name another with --book.`);
}

function isBlank(database: Database, path: string): boolean {
  const [id, version, tables] = database
    .prepare("SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version")
    .raw()
    .get() as number[];
  if (id === 0 && version === 0 && tables === 0) return true;
  if (id !== APPLICATION_ID) throw notABook(path);
  if (version === SCHEMA_VERSION) return false;
  throw new RulegateError(
    `The book ${path} has schema ${version}, and this rulegate reads schema ${SCHEMA_VERSION}. It was left as it is. ` +
      "Upgrade rulegate, or name another book with --book.",
  );
}

/** False if another run is in the way. */
function trySwitch(database: Database, mode: "WAL" | "DELETE"): boolean {
  try {
    database.exec(`PRAGMA journal_mode = ${mode}`);
    return true;
  } catch (error) {
    if (/locked|busy/.test(messageOf(error))) return false;
    throw error;
  }
}
