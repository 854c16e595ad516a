import { join } from "node:path";
import type { GateResult } from "../compare/result.js";
import { writeWhole } from "../project/write.js";

export const RESULT_FILE = "result.json";

/** Writes all that a check found into a folder, for the Action and `report --from` to read. */
export function saveResult(folder: string, result: GateResult): void {
  writeWhole([[join(folder, RESULT_FILE), JSON.stringify(result)]]);
}
