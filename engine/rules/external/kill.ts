import { spawnSync } from "node:child_process";

/** Ends a process and all that it started. Outside Windows it must lead a group of its own. */
export function killTree(pid: number, platform = process.platform): void {
  try {
    if (platform === "win32") spawnSync("taskkill", taskkillArguments(pid), { windowsHide: true, stdio: "ignore" });
    else process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended, and left nothing behind.
  }
}

/** Windows has no groups, and Node there ends only a process's direct children with it. */
export function taskkillArguments(pid: number): string[] {
  return ["/pid", String(pid), "/T", "/F"];
}
