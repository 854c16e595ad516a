import { digest } from "../hash/digest.js";
import { randomly } from "../lines/choosers.js";
import { after } from "../lines/fork.js";
import { type Chooser, Walker } from "../lines/walker.js";
import type { Game } from "../play/game.js";
import { seededRandom } from "../rules/generator.js";
import { promisesOf } from "../rules/rules.js";
import type { StateGraph } from "../search/graph.js";
import { lineTo } from "../search/tree.js";
import { GOLDEN_RATIO } from "../util/data.js";

/** A small game is played whole. A large one gets a first allowance of steps, and a share of the search's moves. */
const [LEAST_STEPS, STEPS_PER_MOVE, FIRST_STEPS, SHARE_OF_MOVES] = [100, 4, 2000, 0.02];
/** What a reload or an undo loses may take some steps to show. */
const STEPS_BEYOND = 12;
const UNLISTED_PER_STATE = 8;
/** Enough to get past the setup of a large game, in which it may not be saved. */
const STEPS_TO_TEST = 200;

/** Plays the search's moves with the twins of lines/promises.ts: the nearest states and states from all over, in turn. */
export function auditPromises(game: Game, graph: StateGraph, isThorough: boolean): void {
  if (promisesOf(game.rules).length === 0) return;
  const walker = new Walker(game, { inPlace: true, promises: { unlisted: UNLISTED_PER_STATE } });
  const { checked } = walker;
  const roll = seededRandom(0);
  const { count } = graph.total.moves;
  let stepsLeft = isThorough
    ? Infinity
    : Math.min(LEAST_STEPS + STEPS_PER_MOVE * count, FIRST_STEPS + SHARE_OF_MOVES * count);
  /** By state. */
  const unplayed = new Map<number, string[]>();
  let beyond = 0;
  const choose: Chooser = () => {
    const id = checked.hash(checked.key(walker.state)) ? graph.table.find(digest[0], digest[1]) : -1;
    if (id >= 0 && id < graph.expanded && !unplayed.has(id)) unplayed.set(id, walker.listed());
    const labels = unplayed.get(id) ?? [];
    const [label] = stepsLeft-- > 0 ? labels.splice(id % labels.length, 1) : [];
    beyond = label === undefined ? beyond + 1 : 0;
    return label ?? (beyond <= STEPS_BEYOND ? randomly(roll)(walker) : undefined);
  };
  const playFrom = (id: number): void => {
    const [labels, { met }] = [lineTo(graph.tree, id), game.faults];
    const left = (): number | undefined => unplayed.get(id)?.length;
    // A line that cannot get there, or finds an ending, takes none of its moves.
    for (let before: number | undefined = -1; left() !== 0 && left() !== before && stepsLeft > 0; ) {
      [before, beyond] = [left(), 0];
      stepsLeft -= labels.length + 1;
      walker.finish(after(labels, choose));
      if (game.faults.met !== met) stepsLeft = 0;
    }
  };
  for (let turn = 0; turn < Math.max(1, graph.expanded) && stepsLeft > 0; turn++) {
    playFrom(turn);
    playFrom(Math.floor((((turn + 1) * GOLDEN_RATIO) % 1) * graph.size));
  }
}

/** The promises that some random lines never put to the test, as when `reload` never gives a game. */
export function untestedPromises(game: Game): string[] {
  if (promisesOf(game.rules).length === 0) return [];
  const walker = new Walker(game, { inPlace: true, promises: {} });
  const untested = (): string[] => walker.twins.flatMap(({ part, wasTested }) => (wasTested ? [] : part)).sort();
  const choose = randomly(seededRandom(0));
  let stepsLeft = STEPS_TO_TEST;
  while (untested().length > 0 && stepsLeft-- > 0)
    walker.finish(() => (untested().length > 0 && stepsLeft-- > 0 ? choose(walker) : undefined));
  return untested();
}
