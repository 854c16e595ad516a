import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";

function processSpace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}

/** Containers may share a folder, and a process number means nothing outside its own. */
const MACHINE = createHash("sha256")
  .update(hostname() + processSpace())
  .digest("hex")
  .slice(0, 8);

/** Marks a temporary file as this process's, so that a later one can tell if it was abandoned. */
export const OWNER = `rulegate-${MACHINE}-${process.pid}-`;

function isAbandoned(name: string): boolean {
  const pid = new RegExp(`rulegate-${MACHINE}-(\\d+)-`).exec(name)?.[1];
  try {
    return pid !== undefined && !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Removes what a killed process left in a folder. */
export function clearAbandoned(folder = tmpdir()): void {
  try {
    for (const name of readdirSync(folder).filter(isAbandoned))
      rmSync(join(folder, name), { recursive: true, force: true });
  } catch {
    // It may be another user's, and is no reason to fail.
  }
}

/** Lends a temporary folder, and removes it afterwards, or when the process is interrupted. */
export async function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), OWNER)));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  const forget = onExit(remove, { alwaysLast: true });
  try {
    return await use(folder);
  } finally {
    remove();
    forget();
  }
}
