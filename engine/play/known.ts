import { MISBEHAVIOURS } from "../rules/misbehaviour.js";
import { compareText } from "../util/data.js";
import { hasCauses, lostField, type Violation } from "./violation.js";

/** A violation that the team knows of. */
export interface Known {
  check: string;
  label?: string;
  /** A glob on the end of the fault's text. */
  message?: string;
  reason: string;
}

/** Only playing a move again finds these, and the move would spoil the state that it is played on. */
export const AUDITED_CHECKS = ["mutation", "nondeterminism", "coarse-key"];

export function knownName({ check, label, message }: Omit<Known, "reason">): string {
  return `"${check}"${label === undefined ? "" : ` on ${label}`}${message === undefined ? "" : ` (${message})`}`;
}

const LONGEST_CAUSE = 120;

/** A glob for what a fault says, without what varies from one time to the next. */
export function causeGlob({ check, message }: Pick<Violation, "check" | "message">, label: string | undefined): string {
  const field = lostField({ check, message });
  if (field !== undefined) return `*, ${field.replace(/\[\d+\]/g, "[*]")} *`;
  // A short label may be part of any word.
  const unlabelled =
    label !== undefined && label.length > 2
      ? message
          .split(label)
          .reduce(
            (text, part) => text + (/\w$/.test(text) || /^\w/.test(part) || text.endsWith("`") ? label : "*") + part,
          )
      : message;
  const text = unlabelled.replace(/-?\d+(\.\d+)?/g, "*");
  return (text.length > LONGEST_CAUSE ? `${text.slice(0, LONGEST_CAUSE)}*` : text).replace(/\*+/g, "*");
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

/** The entries for a check and a move, the narrowest first: by their label, and then by having a message. */
export function entriesFor(known: readonly Known[], check: string, label: string | undefined): Known[] {
  const rank = (entry: Known): string =>
    `${entry.label === label ? "0" : entry.label === undefined ? "2" : `1${entry.label}`}\0${entry.message ?? "\uffff"}`;
  return known
    .filter((entry) => entry.check === check && matchesGlob(entry.label, label))
    .sort((a, b) => compareText(rank(a), rank(b)));
}

function canBeKnown({ kind, check, hasNoMove }: Violation): boolean {
  if (hasNoMove) return false;
  return kind === "misbehaviour" ? MISBEHAVIOURS.some((name) => name === check) : kind !== "range";
}

/** The `known` entry that would let play go on past a violation. */
export function knownEntry(violation: Violation): string | undefined {
  const { kind, check, trace, loop, gain } = violation;
  const isOfLoops = kind === "forbid" || kind === "alwaysReachable";
  if (!canBeKnown(violation) || (trace?.length === 0 && !isOfLoops && check !== "lossy-reload")) return undefined;
  // With its label the entry lets no other move pass, and spares the others the audit.
  const hasLabel = isOfLoops || (kind === "misbehaviour" && check !== "lossy-clone" && check !== "lossy-reload");
  const label = gain !== undefined ? loop?.[0] : hasLabel ? trace?.at(-1) : undefined;
  const message = hasCauses(violation)
    ? causeGlob({ check, message: violation.cause ?? violation.message }, label)
    : undefined;
  const parts = Object.entries({ check, label, message, reason: "…" }).filter(([, text]) => text !== undefined);
  return `known: [{ ${parts.map(([key, text]) => `${key}: ${JSON.stringify(text)}`).join(", ")} }]`;
}
