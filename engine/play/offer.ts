import { hex, latestHash } from "../hash/digest.js";
import { Seeded } from "../rules/seeded.js";
import { type Fields, fieldsOf } from "../util/fields.js";
import type { Moves } from "./checked-rules.js";
import { following } from "./choosers.js";
import { type Covered, Covers } from "./covers.js";
import { type Line, lineFrom } from "./line.js";
import { FAILED } from "./results.js";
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
    ...excused,
  ];
}

type Tried = Moves["excused"][number] & { weight?: number; reward?: number };

function tryChanged(walker: Walker, unchanged: readonly string[]): Tried[] {
  const { checked, state } = walker;
  if (unchanged.length === 0) return triedIn(walker.tryAll());
  const listing = checked.list(state);
  const skipped = new Set(unchanged.map((name) => walker.game.labels.idOf(name)));
  return [...new Set(listing.labels)].flatMap((label) =>
    skipped.has(label) ? [] : triedIn(checked.expandLabel(state, listing, label)),
  );
}

export function offerAfter(walker: Walker, line: OfferRequest): Offer {
  const { checked } = walker;
  if (!walker.finish(following(line.labels), lineFrom(line)) || walker.depth < line.labels.length) return undefined;
  const shown = (state: unknown): SeenState => {
    const [view, outcome] = [checked.view(state), checked.outcome(state)];
    const print = checked.hash(view) ? hex(latestHash()) : "";
    return {
      print,
      fields: view === FAILED ? {} : fieldsOf(view),
      outcome: typeof outcome === "string" ? outcome : undefined,
    };
  };
  const covers = new Covers(checked);
  walker.violations.clear();
  const moves = tryChanged(walker, line.unchanged ?? []).map(
    ({ label, action, state, weight = null, reward = null }): [string, OfferedMove] => {
      const used: Covered = new Map();
      covers.note(used, walker.state, action, state, label);
      return [
        walker.nameOf(label),
        { ...shown(state), weight, reward, items: [...used.values()].flatMap((items) => [...items]) },
      ];
    },
  );
  const player = (walker.outcome === undefined ? checked.player(walker.state) : undefined) ?? null;
  const draws = line.seed === undefined && walker.state instanceof Seeded ? walker.state.draws : undefined;
  return { ...shown(walker.state), player, moves: new Map(moves), hasFault: walker.violations.size > 0, draws };
}
