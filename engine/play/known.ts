import { MISBEHAVIOURS } from "../rules/misbehaviour.js";
import { compareText } from "../util/data.js";
import type { Violation } from "./violation.js";

/** A violation that the team knows of. */
export interface Known {
  check: string;
  label?: string;
  reason: string;
}

/** Only playing a move again finds these, and the move would spoil the state that it is played on. */
export const AUDITED_CHECKS = ["mutation", "nondeterminism", "coarse-key"];

export function knownName({ check, label }: Omit<Known, "reason">): string {
  return `"${check}"${label === undefined ? "" : ` on ${label}`}`;
}

/** Whether a pattern, in which `*` stands for any text and `?` for one character, takes this text in. */
export function matchesGlob(pattern: string | undefined, text: string | undefined): boolean {
  if (pattern === undefined || pattern === text) return true;
  if (text === undefined || !/[*?]/.test(pattern)) return false;
  const source = pattern
    .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/\*+/g, ".*");
  return new RegExp(`^${source}$`, "su").test(text);
}

/** The entry that covers a check: the one that names the label, or else a glob, or else one without a label. Or -1. */
export function findKnown(known: readonly Known[], check: string, label: string | undefined): number {
  const rank = (entry: Known): string =>
    entry.label === label ? "0" : entry.label === undefined ? "2" : `1${entry.label}`;
  const fitting = known.filter((entry) => entry.check === check && matchesGlob(entry.label, label));
  return known.indexOf(fitting.sort((a, b) => compareText(rank(a), rank(b)))[0]);
}

function canBeKnown({ kind, check, hasNoMove }: Violation): boolean {
  if (hasNoMove) return false;
  return kind === "misbehaviour" ? MISBEHAVIOURS.some((name) => name === check) : kind !== "range";
}

/** The `known` entry that would let play go on past a violation. */
export function knownEntry(violation: Violation): string | undefined {
  const { kind, check, trace, loop, gain } = violation;
  const isOfLoops = kind === "forbid" || kind === "alwaysReachable";
  if (!canBeKnown(violation) || (trace?.length === 0 && !isOfLoops)) return undefined;
  // With its label the entry lets no other move pass, and spares the others the audit.
  const hasLabel = isOfLoops || (kind === "misbehaviour" && check !== "lossy-clone");
  const label = gain !== undefined ? loop?.[0] : hasLabel ? trace?.at(-1) : undefined;
  return `known: [{ check: ${JSON.stringify(check)}${label === undefined ? "" : `, label: ${JSON.stringify(label)}`}, reason: "…" }]`;
}
