import { type Hash, latestHash } from "../hash/digest.js";
import { hash, hashing, hashText } from "../hash/hash.js";
import { viewOf } from "../rules/rules.js";
import type { Game } from "./game.js";

/** Reads a part of a state that `known` excuses. It is broken, so a part that fails counts as none. */
export function readExcused<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The hash of what a move gives that `known` excuses. */
export function hashExcused(
  { rules }: Game,
  before: unknown,
  { action, state }: { action: unknown; state: unknown },
): Hash {
  const attempt = (read: () => unknown): string => readExcused(() => hashText(read())) ?? "";
  const { isQuick } = hashing;
  hashing.isQuick = false;
  const view = attempt(() => viewOf(rules, state));
  hash([view, attempt(() => rules.outcome?.(state) ?? null), attempt(() => rules.reward?.(before, action, state))]);
  hashing.isQuick = isQuick;
  return latestHash();
}
