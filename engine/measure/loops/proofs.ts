import { afterMove, gainMessage, netGain } from "../../lines/revisits.js";
import type { Faults } from "../../play/faults.js";
import type { Game } from "../../play/game.js";
import type { Fault, Violation } from "../../play/violation.js";
import { FORBIDDABLE } from "../../rules/misbehaviour.js";
import { NONE } from "../../search/details.js";
import type { StateGraph } from "../../search/graph.js";
import { hit } from "../../search/tally.js";
import { sortedRecord } from "../../util/data.js";
import { LIMITS } from "../../util/limits.js";
import { goesBack } from "../graph/components.js";
import { edgesOf, reversed } from "../graph/paths.js";
import { gainingLoop } from "./gain.js";
import { type Crossing, Traps } from "./traps.js";

/** What the graph proves about loops, and in how many states it leaves a question open. */
export interface Proofs {
  softLock?: { undecided: number };
  alwaysReachable?: Record<string, { count: number; undecided: number }>;
}

/** An unasked search for a gain follows each edge at most this often. */
const UNASKED_PASSES = 4;

/** How many edges the search should keep for these proofs. */
export function edgesWanted({ rules, faults }: Game): number {
  const checks = FORBIDDABLE.filter(
    (check) => ({ "soft-lock": rules.outcome, "endless-gain": rules.reward, nan: undefined })[check],
  );
  const isAsked = checks.some((check) => faults.isAsked(check));
  if (isAsked || Object.keys(rules.alwaysReachable ?? {}).length > 0) return Infinity;
  return checks.length > 0 ? LIMITS.unaskedEdges : 0;
}

/** Whether `known` excuses a fault of the whole graph. It is then counted with those of the search. */
export function isExcused(
  { faults }: Game,
  graph: StateGraph,
  fault: Parameters<Faults["excuse"]>[0],
  label: string | undefined,
): boolean {
  const entry = faults.excuse(fault, label);
  if (entry >= 0) hit(graph.total.checks.known, entry, 0);
  return entry >= 0;
}

export function prove(game: Game, graph: StateGraph): Proofs {
  const { rules } = game;
  const { details, size } = graph;
  const { outcomes, classes } = details;
  const names = Object.keys(rules.alwaysReachable ?? {});
  const proofs: Proofs = {};
  const mayLoop = edgesWanted(game) > 0 && goesBack(details);
  // Past the kept edges nothing is decided, so only the states that they touch need a place.
  const seen = Math.min(size, details.targets.length + 1);
  const looksForLocks = rules.outcome !== undefined && (mayLoop || game.faults.isAsked("soft-lock"));
  const back = looksForLocks || names.length > 0 ? reversed(details, seen) : undefined;
  const judge = (traps: Traps, fault: Fault): void => {
    const after = (label: string | undefined): Fault => ({ ...fault, message: `${fault.message} ${afterMove(label)}` });
    const crossing = traps.firstCrossing((edge) => {
      const [label] = labelsOf(graph, edge === undefined ? [] : [edge]);
      return isExcused(game, graph, after(label), label);
    });
    if (crossing) game.faults.add({ ...after(labelsOf(graph, crossing.line).at(-1)), ...linesOf(graph, crossing) });
  };

  if (looksForLocks) {
    const traps = new Traps(details, seen, (state) => outcomes[state] !== NONE, back);
    proofs.softLock = { undecided: traps.undecided + size - seen };
    judge(traps, { kind: "forbid", check: "soft-lock", message: "no outcome can be reached" });
  }
  const words = Math.ceil(names.length / 32);
  const judged = names.map((check, index) => {
    const isIn = (state: number): boolean => (classes[state * words + (index >> 5)] & (1 << index)) !== 0;
    const traps = new Traps(details, size, isIn, back);
    judge(traps, { kind: "alwaysReachable", check, message: `"${check}" cannot be reached` });
    const count = outcomes.reduce((total, _, state) => total + Number(isIn(state)), 0);
    return [check, { count, undecided: traps.undecided }] as const;
  });
  if (judged.length > 0) proofs.alwaysReachable = sortedRecord(judged);
  if (rules.reward && mayLoop) reportGain(game, graph, seen);
  return proofs;
}

/** A `known` entry excuses the loops that hold its move. */
function reportGain(game: Game, graph: StateGraph, seen: number): void {
  const { details, tree } = graph;
  const fault = { kind: "forbid", check: "endless-gain" } as const;
  const budget = edgesWanted(game) === Infinity ? Infinity : UNASKED_PASSES * details.targets.length + 10_000;
  const entries = tree.names.map((label) => game.faults.entryFor(fault, label));
  const fired = new Set<number>();
  const mayUse = (edge: number): boolean => fired.size === 0 || !fired.has(entries[details.labels[edge]]);
  for (;;) {
    const found = gainingLoop(details, seen, mayUse, budget);
    if (!found) return;
    const { line, loop } = found;
    const excused = loop.find((edge) => isExcused(game, graph, fault, tree.names[details.labels[edge]]));
    if (excused !== undefined) {
      fired.add(entries[details.labels[excused]]);
      continue;
    }
    const gain = netGain(loop.map((edge) => details.rewards[edge]));
    const takesLuck = loop.some(
      (edge) => [...edgesOf(details, details.targets[edge])].filter((next) => details.weights[next] > 0).length > 1,
    );
    const message = gainMessage(game, labelsOf(graph, loop), gain, takesLuck);
    game.faults.add({ ...fault, message, ...linesOf(graph, { line, toLoop: [], loop }), gain });
    return;
  }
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
