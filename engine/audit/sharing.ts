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
import { type Fields, fieldsOf } from "../util/fields.js";
import { listed } from "../util/text.js";

/** How an object that all games share shows to the other checks. */
const SYMPTOMS = ["mutation", "nondeterminism", "lossy-clone", "shared-state"];
/** A violation may show at the very start, after other games were played. */
const STEPS_BEYOND = 8;
const FIX = "Build it anew for each game. Look for a default value at the top of a module.";

/**
 * Looks behind a violation of a `mutable` or external engine: if playing its line on one new game changes another, that
 * is the cause. It is no check of its own, since games may well share a cache or a log that has no part in play.
 */
export function explainSharing(game: Game): void {
  const inPlace = inPlaceOf(game.rules);
  const { violation } = game.faults.violations().find((found) => SYMPTOMS.includes(found.violation.check)) ?? {};
  if (!inPlace || !violation?.trace) return;
  const line: Line = lineFrom(violation);
  const checked = new CheckedRules(game, { line: () => line });
  const newFields = (): Fields => {
    const state = checked.start(line);
    return state === FAILED ? {} : fieldsOf(checked.view(state));
  };
  // A field that differs between new games anyway is a counter's, or luck's.
  const [first, fresh] = [newFields(), newFields()];
  const steady = Object.keys(fresh).filter((field) => fresh[field] === first[field]);
  const idle = checked.start(line);
  let state = idle === FAILED ? FAILED : checked.start(line);
  const before = snapshotOf(game.hints ? undefined : unseeded(idle));
  const blamed = violation.check === "mutation" ? /, at (.*)/.exec(violation.message)?.[1] : undefined;
  for (let step = 0; state !== FAILED && step < violation.trace.length + STEPS_BEYOND; step++) {
    if (checked.outcome(state) !== undefined) return;
    const label = violation.trace[step] ?? game.labels.names[checked.list(state).labels[0]];
    if (label === undefined) return;
    state = checked.follow(state, label, undefined, inPlace);
    line.labels.push(label);
    const [parts, now] = [changedParts(before), newFields()];
    const fields = steady.filter((field) => now[field] !== fresh[field]);
    // It is the cause if a new game shows it, or if it is the very part that a move was seen to change.
    const causes =
      fields.length > 0 ? parts : parts.filter(({ paths }) => paths.some((path) => blamed?.includes(path)));
    const names = (causes.length > 0 ? causes.map(({ holder }) => holder) : fields).map((name) => `\`${name}\``);
    if (names.length === 0) continue;
    const message = `two games from \`${game.hints ? "initial" : "create"}\` share ${listed(names, 4)}: playing one changes the other`;
    game.faults.add(violationOn(misbehaviour("shared-state", message, { fix: FIX }), line));
    return;
  }
}

/** For the end of a job. */
export async function auditSharing(game: Game, seconds: number): Promise<void> {
  if (game.faults.met > 0) await inTask(() => playUntil(game, new Deadline(seconds), () => explainSharing(game)));
}
