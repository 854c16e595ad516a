import { hex, latestHash } from "../hash/digest.js";
import type { Moves } from "../play/checked-rules.js";
import type { Covered } from "../play/covers.js";
import { Covers } from "../play/covers.js";
import { readExcused } from "../play/excused.js";
import type { Line } from "../play/line.js";
import { lineFrom } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { Seeded } from "../rules/seeded.js";
import { without } from "../util/data.js";
import { type Fields, fieldsOf } from "../util/fields.js";
import { following } from "./choosers.js";
import type { Walker } from "./walker.js";

/** A state, as it can be sent and compared. */
export interface SeenState {
  print: string;
  fields: Fields;
  outcome?: string;
}

export interface OfferedMove extends SeenState {
  weight: number | null;
  reward: number | null;
  /** Its items of `covers`. */
  items: string[];
}

/** A state with all of its moves, by label. Undefined if the line that was to lead there could not be played. */
export type Offer = OfferedState | undefined;

export interface OfferedState extends SeenState {
  player: string | null;
  moves: Map<string, OfferedMove>;
  /** Whether a move is missing because it failed a check. */
  hasFault: boolean;
  /** The random numbers drawn on the way here, where each shifts the later ones. */
  draws?: number;
}

/** A line to a state, with the moves there that are known to be as they were, and so need not be played. */
export interface OfferRequest extends Line {
  unchanged?: string[];
}

function triedIn({ count, labels, actions, states, weights, rewards, excused }: Moves): Tried[] {
  return [
    ...labels.slice(0, count).map((label, at) => ({
      label,
      action: actions[at],
      state: states[at],
      weight: weights[at],
      reward: rewards[at],
    })),
    ...excused.map((move) => ({ ...move, isExcused: true })),
  ];
}

type Tried = Moves["excused"][number] & { weight?: number; reward?: number; isExcused?: boolean };

function tryChanged(walker: Walker, unchanged: readonly string[]): Tried[] {
  if (unchanged.length === 0) return triedIn(walker.tryAll());
  return without(walker.listed(), unchanged).flatMap((label) => triedIn(walker.tryOne(label)));
}

export function offerAfter(walker: Walker, line: OfferRequest): Offer {
  const { checked } = walker;
  if (!walker.finish(following(line.labels), lineFrom(line)) || walker.depth < line.labels.length) return undefined;
  const { rules } = checked;
  const seen = (view: unknown, outcome: unknown): SeenState => ({
    print: checked.hash(view) ? hex(latestHash()) : "",
    fields: view === FAILED ? {} : fieldsOf(view),
    outcome: typeof outcome === "string" ? outcome : undefined,
  });
  const shown = (state: unknown, label?: number): SeenState =>
    seen(checked.view(state, label), checked.outcome(state, label));
  const excused = (state: unknown): SeenState =>
    seen(
      readExcused(() => (rules.view ? rules.view(state) : state)) ?? FAILED,
      readExcused(() => rules.outcome?.(state)),
    );
  const covers = new Covers(checked);
  const { met } = walker.game.faults;
  const moves = tryChanged(walker, line.unchanged ?? []).map(
    ({ label, action, state, weight = null, reward = null, isExcused }): [string, OfferedMove] => {
      const used: Covered = new Map();
      if (isExcused) return [walker.nameOf(label), { ...excused(state), weight, reward, items: [] }];
      covers.note(used, walker.state, action, state, label);
      walker.hashResult(state, label);
      return [
        walker.nameOf(label),
        { ...shown(state, label), weight, reward, items: [...used.values()].flatMap((items) => [...items]) },
      ];
    },
  );
  const player = (walker.outcome === undefined ? checked.playerAt(walker.state) : undefined) ?? null;
  const draws = line.seed === undefined && walker.state instanceof Seeded ? walker.state.draws : undefined;
  return { ...shown(walker.state), player, moves: new Map(moves), hasFault: walker.game.faults.met > met, draws };
}
