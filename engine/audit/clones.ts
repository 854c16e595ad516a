import { following, randomly, upTo } from "../lines/choosers.js";
import { type Chooser, type Step, Walker } from "../lines/walker.js";
import type { Game } from "../play/game.js";
import { AUDITED_CHECKS } from "../play/known.js";
import { type Line, lineFrom, type Origin } from "../play/line.js";
import { snapshot } from "../play/snapshot.js";
import { misbehaviour, type Violation, violationOn } from "../play/violation.js";
import { seededRandom } from "../rules/generator.js";
import { inPlaceOf } from "../rules/in-place.js";
import { unseeded } from "../rules/seeded.js";
import type { StateGraph } from "../search/graph.js";
import { lineTo } from "../search/tree.js";
import { GOLDEN_RATIO, isObject, namesIn } from "../util/data.js";
import type { Fields } from "../util/fields.js";
import { listed } from "../util/text.js";
import { isSame } from "../util/values.js";

const LEAST_STEPS = 250;
const SHARE_OF_STATES = 0.03;
const LEAST_DEPTH = 50;

/** What a state shows in play, by the name of each part. */
function shownAt(walker: Walker, step: Step | undefined): Fields {
  const { checked, state, outcome, classes } = walker;
  return {
    view: walker.print,
    "legal moves": JSON.stringify(walker.listed()),
    player: String(outcome ?? checked.playerAt(state)),
    reward: `${step?.reward} ${step?.weight}`,
    checks: String([classes, checked.faults]),
  };
}

/** Plays one line twice, on one game and on a chain of its clones, and says where the two part. */
export function checkClones(
  game: Game,
  choose: Chooser,
  origin: Origin = {},
): { violation?: Violation; steps: number } {
  const [real, cloned] = [new Walker(game, { inPlace: true }), new Walker(game)];
  const copies = cloned.walk((walker) => following(real.line.labels)(walker), lineFrom(origin));
  for (const step of real.walk(choose, lineFrom(origin))) {
    const copy = copies.next();
    const [is, shown] = [shownAt(real, step), copy.done ? undefined : shownAt(cloned, copy.value)];
    if (isSame(is, shown)) continue;
    const parts = !shown ? ["legal moves"] : Object.keys(is).filter((part) => is[part] !== shown[part]);
    const fields = shown && parts[0] === "view" ? differingFields(real.fields(), cloned.fields()) : [];
    const lost = lostBy(game, real.line);
    const effect = `a game that was cloned on the way differs in ${listed(fields.length > 0 ? fields : parts)}`;
    const message = `\`clone\` loses ${lost.length > 0 ? listed(lost.map((name) => `\`${name}\``)) : "something"}: ${effect}`;
    return { violation: violationOn(misbehaviour("lossy-clone", message), real.line), steps: real.depth };
  }
  return { steps: real.depth };
}

function differingFields(one: Fields, other: Fields): string[] {
  return namesIn(one, other).filter((name) => one[name] !== other[name]);
}

/** The game's own fields that some clone on this line had otherwise. It is a hint: a copy may well lack a history. */
function lostBy(game: Game, line: Line): string[] {
  const walker = new Walker(game, { inPlace: true });
  const lost = new Set<string>();
  for (const _ of walker.walk(following(line.labels.slice(0, -1)), lineFrom(line))) {
    const original = unseeded(walker.state) as Record<string, unknown>;
    const copy = walker.checked.call("clone", () => inPlaceOf(game.rules)?.clone?.(original as never));
    if (!isObject(copy)) break;
    for (const name of Object.keys(original))
      if (snapshot(original[name]).hash !== snapshot(copy[name]).hash) lost.add(name);
  }
  return [...lost];
}

/** Holds `clone` against replay, on lines of the search and on random ones of up to `depth` steps. */
export function auditClones(game: Game, graph: StateGraph, depth: number, isThorough: boolean): Violation | undefined {
  if (!inPlaceOf(game.rules)?.clone || game.faults.knows(AUDITED_CHECKS)) return undefined;
  const longest = depth < Infinity ? depth : Math.max(LEAST_DEPTH, 2 * graph.depth);
  const roll = seededRandom(0);
  // A count that a clone loses shows only if one move is made again and again.
  const stubbornly: Chooser = (walker) => {
    const last = walker.line.labels.at(-1);
    return last !== undefined && walker.refused.size === 0 && roll() < 0.5 ? last : randomly(roll)(walker);
  };
  for (let id = 0; isThorough && id < graph.size; id++) {
    const { violation } = checkClones(game, following(lineTo(graph.tree, id)));
    if (violation) return violation;
  }
  let stepsLeft = LEAST_STEPS + SHARE_OF_STATES * graph.expanded;
  for (let turn = 0; stepsLeft > 0; turn++) {
    const far = graph.size - 1 - Math.floor(((turn * GOLDEN_RATIO) % 1) * graph.size);
    const { violation, steps } = checkClones(
      game,
      turn % 2 === 0 ? following(lineTo(graph.tree, far)) : upTo(longest, stubbornly),
    );
    if (violation) return violation;
    stepsLeft -= steps + 1;
  }
  return undefined;
}
