import { type Hash, latestHash } from "../hash/digest.js";
import { hash, hashing, hashText } from "../hash/hash.js";
import type { Moves } from "./checked-rules.js";
import type { Game } from "./game.js";

/** The hash of what a move gives that `known` excuses. Its state is broken, so a view that fails counts as none. */
export function hashExcused({ rules }: Game, before: unknown, { action, state }: Moves["excused"][number]): Hash {
  const attempt = (read: () => unknown): string => {
    try {
      return hashText(read());
    } catch {
      return "";
    }
  };
  const { isQuick } = hashing;
  hashing.isQuick = false;
  const view = attempt(() => (rules.view ? rules.view(state) : state));
  hash([view, attempt(() => rules.outcome?.(state) ?? null), attempt(() => rules.reward?.(before, action, state))]);
  hashing.isQuick = isQuick;
  return latestHash();
}
