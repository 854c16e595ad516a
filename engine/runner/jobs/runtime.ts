import { engineOf } from "../../rules/external/engine.js";
import type { Runtime } from "../../rules/external/replies.js";
import type { JobContext } from "./context.js";

/** What an external engine runs on: null if it does not say, and undefined for rules that run on Node. */
export async function runtimeJob(_input: undefined, { scenario }: JobContext): Promise<Runtime | null | undefined> {
  const engine = engineOf(scenario.rules);
  if (!engine) return undefined;
  const runtime = engine.description?.runtime;
  return runtime ? { ...runtime, program: engine.program } : null;
}
