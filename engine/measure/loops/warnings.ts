import type { Line } from "../../play/line.js";
import { lineFrom } from "../../play/line.js";
import type { Violation } from "../../play/violation.js";
import { faultKey } from "../../play/violation.js";
import { counted, traceText } from "../../util/text.js";

/** Sentences for a reviewer, and the line that shows each of some of them. */
export interface Warned {
  warnings: string[];
  warningLines?: Record<string, Line>;
}

/** What play is left with after a trace that leads into a trap. */
export function leftInLoop({ loop, toLoop, gain, isUnproved }: Violation): string | undefined {
  if (!loop || gain !== undefined || isUnproved) return undefined;
  return `play is left in the loop \`${traceText(loop)}\`${toLoop ? `, by way of \`${traceText(toLoop)}\`` : ""}`;
}

/** Adds a warning for each check that has had no word yet, in a violation or a warning. */
export function addWarnings(warned: Warned & { violations: Violation[] }, found: readonly Violation[]): void {
  for (const violation of found) {
    const { check, message, trace = [], isUnproved } = violation;
    const place =
      trace.length === 0 ? "at the start" : `after ${counted(trace.length, "step")} (\`${traceText(trace)}\`)`;
    const isSaid = warned.warnings.some((text) => text.startsWith(`${check}, `));
    if (isSaid || warned.violations.some((other) => faultKey(other) === faultKey(violation))) continue;
    const parts = [message, leftInLoop(violation) ?? []].flat().join("; ");
    const advice = isUnproved ? "" : ` To fail on this, add "${check}" to policy.forbid.`;
    const text = `${check}, ${place}: ${parts}.${advice}`;
    warned.warnings.push(text);
    warned.warningLines = { ...warned.warningLines, [text]: lineFrom(violation, trace) };
  }
}
