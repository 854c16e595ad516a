import type { Violation } from "../../play/violation.js";
import { placeOf, traceText } from "../../util/text.js";

/** What play is left with after a trace that leads into a trap. */
export function leftInLoop({ loop, toLoop, gain, isUnproved }: Violation): string | undefined {
  if (!loop || gain !== undefined || isUnproved) return undefined;
  return `play is left in the loop \`${traceText(loop)}\`${toLoop ? `, by way of \`${traceText(toLoop)}\`` : ""}`;
}

/** A fault that the policy does not forbid, in words. */
export function warningText(violation: Violation): string {
  const { check, message, trace = [], isUnproved } = violation;
  const place = placeOf(trace) + (trace.length > 0 ? ` (\`${traceText(trace)}\`)` : "");
  const advice = isUnproved
    ? ""
    : violation.fix
      ? ` ${violation.fix}`
      : ` To fail on this, add "${check}" to policy.forbid.`;
  const parts = [message, leftInLoop(violation) ?? []].flat().join("; ");
  return `${check}, ${place}: ${parts}.${advice}`;
}
