import type { Vetted } from "../play/checked-rules.js";
import type { Game } from "../play/game.js";
import type { Line } from "../play/line.js";
import { type Known, matchesLabel } from "../play/violation.js";
import { Walker, type WalkerOptions } from "../play/walker.js";
import { Inspector } from "./inspector.js";

export const AUDITED_CHECKS = ["mutation", "nondeterminism", "coarse-key"];

/** Whether `known` lists something that only the audit finds. Then it must see each such move before the search does. */
export function needsVetting(known: readonly Known[], label?: string): boolean {
  return known.some(
    (entry) => AUDITED_CHECKS.includes(entry.check) && (label === undefined || matchesLabel(entry.label, label)),
  );
}

/** A walker that tries a move which is known to misbehave on a state of its own, where it cannot spoil the line. */
export function walkerFor(game: Game, options: WalkerOptions = {}): Walker {
  const vet = (line: Line, label: string): Vetted => {
    if (!needsVetting(game.known, label)) return undefined;
    const inspector = new Inspector(game, () => line.labels);
    return inspector.checkMove(inspector.checked.rebuild(line), label);
  };
  return new Walker(game, needsVetting(game.known) ? { ...options, vet } : options);
}
