import type { Game } from "../../play/game.js";
import { findKnown, type Violation } from "../../play/violation.js";
import { NONE } from "../../search/details.js";
import type { StateGraph } from "../../search/graph.js";
import { hit } from "../../search/tally.js";
import { sortedRecord, sum } from "../../util/data.js";
import { LIMITS } from "../../util/limits.js";
import { grouped, traceText } from "../../util/text.js";
import { goesBack } from "../graph/components.js";
import { edgesOf, reversed } from "../graph/paths.js";
import { gainingLoop } from "./gain.js";
import { type Crossing, Traps } from "./traps.js";

/** What the graph proves about loops, and in how many states it leaves a question open. */
export interface Proofs {
  found: Violation[];
  softLock?: { undecided: number };
  alwaysReachable?: Record<string, { count: number; undecided: number }>;
}

/** An unasked search for a gain follows each edge at most this often. */
const UNASKED_PASSES = 4;

/** How many edges the search should keep for these proofs. */
export function edgesWanted({ rules, forbid, known }: Game): number {
  const checks = [rules.outcome && "soft-lock", rules.reward && "endless-gain"].filter((check) => check !== undefined);
  const isAsked = checks.some((check) => forbid.includes(check) || known.some((entry) => entry.check === check));
  if (isAsked || Object.keys(rules.alwaysReachable ?? {}).length > 0) return Infinity;
  return checks.length > 0 ? LIMITS.unaskedEdges : 0;
}

export function prove(game: Game, graph: StateGraph): Proofs {
  const { rules } = game;
  const { details, size } = graph;
  const { outcomes, classes } = details;
  const names = Object.keys(rules.alwaysReachable ?? {});
  const proofs: Proofs = { found: [] };
  const mayLoop = edgesWanted(game) > 0 && goesBack(details);
  // Past the kept edges nothing is decided, so only the states that they touch need a place.
  const seen = Math.min(size, details.targets.length + 1);
  const looksForLocks = rules.outcome !== undefined && (mayLoop || game.forbid.includes("soft-lock"));
  const back = looksForLocks || names.length > 0 ? reversed(details, seen) : undefined;
  const judge = (traps: Traps, excuseFor: (label?: string) => number, word: (after: string) => Violation): void => {
    const crossing = traps.firstCrossing((edge) => {
      const entry = excuseFor(edge === undefined ? undefined : labelsOf(graph, [edge])[0]);
      if (entry >= 0) hit(graph.total.checks.known, entry, 0);
      return entry >= 0;
    });
    const move = crossing && labelsOf(graph, crossing.line).at(-1);
    if (crossing)
      proofs.found.push({
        ...word(move === undefined ? "from the start" : `after ${quote([move])}`),
        ...linesOf(graph, crossing),
      });
  };

  if (looksForLocks) {
    const traps = new Traps(details, seen, (state) => outcomes[state] !== NONE, back);
    proofs.softLock = { undecided: traps.undecided + size - seen };
    judge(
      traps,
      (label) => game.excuseFor("soft-lock", label),
      (after) => ({ kind: "forbid", check: "soft-lock", message: `no outcome can be reached ${after}` }),
    );
  }
  const words = Math.ceil(names.length / 32);
  const judged = names.map((check, index) => {
    const isIn = (state: number): boolean => (classes[state * words + (index >> 5)] & (1 << index)) !== 0;
    const traps = new Traps(details, size, isIn, back);
    judge(
      traps,
      (label) => findKnown(game.known, check, label),
      (after) => ({ kind: "alwaysReachable", check, message: `"${check}" cannot be reached ${after}` }),
    );
    const count = outcomes.reduce((total, _, state) => total + Number(isIn(state)), 0);
    return [check, { count, undecided: traps.undecided }] as const;
  });
  if (judged.length > 0) proofs.alwaysReachable = sortedRecord(judged);
  if (rules.reward && mayLoop) proofs.found.push(...endlessGain(game, graph, seen));
  return proofs;
}

/** A `known` entry excuses the loops that hold its move. */
function endlessGain(game: Game, graph: StateGraph, seen: number): Violation[] {
  const { details, tree } = graph;
  const budget = edgesWanted(game) === Infinity ? Infinity : UNASKED_PASSES * details.targets.length + 10_000;
  const excuses = tree.names.map((label) => game.excuseFor("endless-gain", label));
  const fired = new Set<number>();
  const mayUse = (edge: number): boolean => fired.size === 0 || !fired.has(excuses[details.labels[edge]]);
  for (
    let found = gainingLoop(details, seen, mayUse, budget);
    found;
    found = gainingLoop(details, seen, mayUse, budget)
  ) {
    const entry = found.loop.map((edge) => excuses[details.labels[edge]]).find((entry) => entry >= 0);
    if (entry !== undefined) {
      fired.add(entry);
      hit(graph.total.checks.known, entry, 0);
      continue;
    }
    const { line, loop } = found;
    const gain = Number(sum(loop.map((edge) => details.rewards[edge])).toPrecision(12));
    const takesLuck = loop.some(
      (edge) => [...edgesOf(details, details.targets[edge])].filter((next) => details.weights[next] > 0).length > 1,
    );
    const name = `the loop ${quote(labelsOf(graph, loop))}`;
    const message =
      game.rules.player || takesLuck
        ? `${name} can repeat without end, as far as ${takesLuck ? "chance lets" : "the players let"} it, and earns ${grouped(gain)} each time`
        : `${name} earns ${grouped(gain)} each time, for ever`;
    return [{ kind: "forbid", check: "endless-gain", message, ...linesOf(graph, { line, toLoop: [], loop }), gain }];
  }
  return [];
}

function labelsOf({ details, tree }: StateGraph, edges: number[]): string[] {
  return edges.map((edge) => tree.names[details.labels[edge]]);
}

function linesOf(graph: StateGraph, { line, toLoop, loop }: Crossing): Pick<Violation, "trace" | "toLoop" | "loop"> {
  return {
    trace: labelsOf(graph, line),
    ...(toLoop.length > 0 && { toLoop: labelsOf(graph, toLoop) }),
    ...(loop.length > 0 && { loop: labelsOf(graph, loop) }),
  };
}

const quote = (labels: string[]): string => `\`${traceText(labels)}\``;
