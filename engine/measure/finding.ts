import type { Replay } from "../lines/replay.js";
import type { Origin } from "../play/line.js";
import type { Violation } from "../play/violation.js";

/** Gravest first. */
export const VERDICTS = ["violation", "collapse", "weakened", "drift", "new", "same"] as const;

export type Verdict = (typeof VERDICTS)[number];

export type Topic =
  | "check"
  | "scenario"
  | "rename"
  | "settings"
  | "truncation"
  | "states"
  | "outcomes"
  | "sequences"
  | "entropy"
  | "fingerprints"
  | "seenBy"
  | "coverage"
  | "drafts"
  | "odds"
  | "samples"
  | "pins"
  | "corpus"
  | "other";

export interface Finding extends Origin {
  verdict: Exclude<Verdict, "same">;
  topic: Topic;
  /** What it is about, without figures, so that one change is recognised across scenarios. */
  subject: string;
  message: string;
  /** What likely brought a collapse about. */
  cause?: string;
  /** A line of play that shows it. */
  trace?: string[];
  /** Set when the trace is the old rules' and today's may not allow it. */
  isOldTrace?: boolean;
  /** The view's fields whose values changed. */
  fields?: string[];
  /** Set on a rate, a mean or a chance to win: whether it really moved, or luck explains it. */
  balance?: "moved" | "luck";
  violation?: Violation;
  /** The end of a violation's trace, state by state. */
  replay?: Replay;
}

export function finding(
  verdict: Finding["verdict"],
  topic: Topic,
  subject: string,
  message: string,
  trace?: string[] | null,
): Finding {
  return { verdict, topic, subject, message, ...(trace && { trace }) };
}

export function drift(topic: Topic, subject: string, message: string, trace?: string[] | null): Finding {
  return finding("drift", topic, subject, message, trace);
}

export function settingChange(isWeaker: boolean, subject: string, message: string, topic: Topic = "settings"): Finding {
  return finding(isWeaker ? "weakened" : "drift", topic, subject, message);
}

/** The message with its cause. */
export function sentenceOf({ message, cause }: Finding): string {
  return cause === undefined ? message : `${message}. Likely cause: ${cause}`;
}

/** Whether `update` records it only if it is accepted. */
export function isGrave(verdict: Verdict): verdict is "collapse" | "weakened" {
  return verdict === "collapse" || verdict === "weakened";
}
