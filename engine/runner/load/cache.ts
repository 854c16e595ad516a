import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { CACHE_FOLDER } from "../../coverage/project-files.js";

// Compiled code, kept on disk for other processes and later runs. An entry is named by all that went into it, so none
// is ever stale, and losing one only costs time.

const USER = process.getuid?.();
const OLDEST_KEPT = Date.now() - 7 * 24 * 3600 * 1000;

let isUsable: boolean | undefined;
let isPruned = false;

/** What lies in it gets run, so nobody else may be able to write there. */
function isOwnFolder(): boolean {
  try {
    mkdirSync(CACHE_FOLDER, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(CACHE_FOLDER);
    return USER === undefined || (uid === USER && (mode & 0o077) === 0);
  } catch {
    return false;
  }
}

export function cached(inputs: readonly string[], make: () => Buffer): Buffer {
  isUsable ??= isOwnFolder();
  if (!isUsable) return make();
  const hash = createHash("sha256");
  for (const input of inputs) hash.update(`${input.length} `).update(input);
  const path = join(CACHE_FOLDER, hash.digest("hex"));
  return read(path) ?? write(path, make());
}

const checksumOf = (content: Buffer): Buffer => createHash("sha1").update(content).digest();
const CHECKSUM_BYTES = 20;

/** A machine that lost power may have left half an entry, and V8 trusts the bytecode that it is given. */
function read(path: string): Buffer | undefined {
  try {
    const entry = readFileSync(path);
    const content = entry.subarray(0, -CHECKSUM_BYTES);
    return checksumOf(content).equals(entry.subarray(-CHECKSUM_BYTES)) ? content : undefined;
  } catch {
    return undefined;
  }
}

function write(path: string, content: Buffer): Buffer {
  try {
    const draft = `${path}.${process.pid}.${threadId}`;
    writeFileSync(draft, Buffer.concat([content, checksumOf(content)]));
    renameSync(draft, path);
    if (!isPruned) prune();
  } catch {
    // The disk is full, or another process is pruning too.
  }
  return content;
}

function prune(): void {
  isPruned = true;
  for (const name of readdirSync(CACHE_FOLDER)) {
    const path = join(CACHE_FOLDER, name);
    if (statSync(path).mtimeMs < OLDEST_KEPT) rmSync(path);
  }
}
