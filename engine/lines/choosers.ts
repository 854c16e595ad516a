import { FAILED } from "../play/results.js";
import { chosenLabel } from "../rules/choice-values.js";
import { weightedIndex } from "../rules/generator.js";
import { Misbehaviour } from "../rules/misbehaviour.js";
import { unseeded } from "../rules/seeded.js";
import { sum } from "../util/data.js";
import type { Choices, Chooser, Walker } from "./walker.js";

export type Prefer = (state: unknown, action: unknown) => number;

/** Told the weights of the moves, and the place of the pick among them. */
export type OnPick = (weights: number[], at: number) => void;

/** An engine may refuse nearly all values of a choice. */
const MOST_REFUSED_DRAWS = 16;

/** Plays these labels, and ends at the first that leads nowhere. */
export function following(labels: readonly string[]): Chooser {
  return ({ depth, refused }) => (refused.size > 0 ? undefined : labels[depth]);
}

/** Plays those of the labels that are legal when their turn comes. */
export function followingLoosely(labels: readonly string[]): Chooser {
  let at = 0;
  return () => labels[at++];
}

/** Has every move tried at each state that `choose` is asked about. */
export function tryingAll(choose: Chooser): Chooser {
  return (walker) => {
    walker.tryAll();
    return choose(walker);
  };
}

/** Ends a line at so many steps. */
export function upTo(steps: number, choose: Chooser): Chooser {
  return (walker) => (walker.depth < steps ? choose(walker) : undefined);
}

/** Picks by `roll`, a number in [0, 1). */
export function randomly(roll: () => number, prefer?: Prefer, onPick?: OnPick): Chooser {
  return (walker) => {
    const choices = walker.choices();
    if (choices.count === 0) return undefined;
    const weights = weightsOf(walker, choices, prefer);
    const at = weightedIndex(weights, sum(weights), roll());
    onPick?.(weights, at);
    return varied(walker, walker.nameOf(choices.labels[at]), roll, prefer);
  };
}

/** A large choice lists its edges and a few values between. Half of the picks of those give way to any of its values. */
export function varied(walker: Walker, label: string, roll: () => number, prefer?: Prefer): string {
  const values = walker.listedChoices?.find((choice) => choice.isLarge && choice.find(label));
  if (!values || walker.refused.size >= MOST_REFUSED_DRAWS || roll() < 0.5) return label;
  const actions = [values.find(label), values.draw(roll)];
  const [weight, drawnWeight] = weightsOf(walker, { count: 2, labels: [], actions, weights: [] }, prefer);
  const drawn = chosenLabel(actions[1]) as string;
  return roll() * weight < drawnWeight && !walker.refused.has(drawn) ? drawn : label;
}

export function isChance({ count, weights }: Choices): boolean {
  return count > 0 && weights[0] !== undefined;
}

/** How likely each move is: by chance's weights, or by the player's preference. Some weight is above 0. */
export function weightsOf(walker: Walker, moves: Choices, prefer: Prefer | undefined): number[] {
  const chances = isChance(moves) && moves.weights.slice(0, moves.count).map((weight) => weight ?? 0);
  const ask = (action: unknown): number => {
    const weight = prefer?.(unseeded(walker.state), action) as number;
    if (Number.isFinite(weight) && weight >= 0) return weight;
    throw new Misbehaviour("bad-result", `\`prefer\` returned ${String(weight)}, not a weight of 0 or more`);
  };
  const askAll = (): number[] => {
    const all = moves.actions.slice(0, moves.count).map(ask);
    if (sum(all) === Infinity) throw new Misbehaviour("bad-result", "`prefer` gave weights too large to add up");
    return all;
  };
  const weights = chances || (prefer ? walker.checked.call("prefer", askAll) : FAILED);
  return weights !== FAILED && weights.some((weight) => weight > 0) ? weights : new Array(moves.count).fill(1);
}
