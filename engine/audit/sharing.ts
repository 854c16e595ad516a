import { CheckedRules } from "../play/checked-rules.js";
import { Deadline, playUntil } from "../play/deadline.js";
import type { Game } from "../play/game.js";
import { type Line, lineFrom } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { changedParts, snapshotOf } from "../play/snapshot.js";
import { misbehaviour, violationOn } from "../play/violation.js";
import { inPlaceOf } from "../rules/in-place.js";
import { unseeded } from "../rules/seeded.js";
import { inTask } from "../rules/settling.js";
import { listed } from "../util/text.js";

/** How an object that all games share shows to the other checks. */
const SYMPTOMS = ["mutation", "nondeterminism", "lossy-clone", "coarse-key", "shared-state"];
/** A violation may show at the very start, after other games were played. */
const STEPS_BEYOND = 8;
const FIX = "Let `create` build it anew for each game. Look for a default value at the top of a module.";

/**
 * Looks behind a violation of a `mutable` engine: if playing its line on one new game changes another, that is the cause.
 * It is no check of its own, since games may well share a cache or a log that has no part in play.
 */
export function explainSharing(game: Game): void {
  const inPlace = inPlaceOf(game.rules);
  const { violation } = game.faults.violations().find((found) => SYMPTOMS.includes(found.violation.check)) ?? {};
  if (!inPlace || game.hints || !violation?.trace) return;
  const line: Line = lineFrom(violation);
  const checked = new CheckedRules(game, { line: () => line });
  const idle = checked.start(line);
  let state = checked.start(line);
  const before = snapshotOf(unseeded(idle));
  // A shallow `clone` is another fault, even in an engine whose games share a log.
  const blamed = violation.check === "mutation" ? /, at (.*)/.exec(violation.message)?.[1] : undefined;
  for (let step = 0; idle !== FAILED && state !== FAILED && step < violation.trace.length + STEPS_BEYOND; step++) {
    if (checked.outcome(state) !== undefined) return;
    const label = violation.trace[step] ?? game.labels.names[checked.list(state).labels[0]];
    if (label === undefined) return;
    state = checked.follow(state, label, undefined, inPlace);
    line.labels.push(label);
    const parts = changedParts(before).filter(({ paths }) => paths.some((path) => blamed?.includes(path) ?? true));
    if (parts.length === 0) continue;
    const names = listed(
      parts.map(({ holder }) => `\`${holder}\``),
      4,
    );
    const message = `two games from \`create\` share ${names}: playing one changes the other`;
    game.faults.add(violationOn(misbehaviour("shared-state", message, { fix: FIX }), line));
    return;
  }
}

/** For the end of a job. */
export async function auditSharing(game: Game, seconds: number): Promise<void> {
  if (game.faults.met > 0) await inTask(() => playUntil(game, new Deadline(seconds), () => explainSharing(game)));
}
