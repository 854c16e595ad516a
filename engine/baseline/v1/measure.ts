import { latestHash } from "../../hash/digest.js";
import { hash, hashText } from "../../hash/hash.js";
import { following, randomly, tryingAll, upTo } from "../../lines/choosers.js";
import type { StoredLine } from "../../lines/stored-line.js";
import { Walker } from "../../lines/walker.js";
import { Exploration } from "../../measure/exploration.js";
import type { Measures } from "../../measure/measurement.js";
import type { Options } from "../../measure/options.js";
import { policyOf } from "../../measure/policy.js";
import { rollsOf, type SamplePlayer } from "../../measure/sampler.js";
import { playUntil, TIMED_OUT } from "../../play/deadline.js";
import { Game } from "../../play/game.js";
import type { Line } from "../../play/line.js";
import { isStopping } from "../../play/violation.js";
import type { AnyRules } from "../../rules/rules.js";
import { mapRecord } from "../../util/data.js";
import { counted, grouped } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { type Baseline, makeBaseline } from "../baseline.js";
import type { Pins } from "../pins.js";
import { hashInstanceV1 } from "./hash.js";

// Format 1's fingerprints cannot be turned into today's. So today's rules are measured a second time, as that format did
// it, and upgrade.ts takes from today's figures whatever then agrees with what is stored.

export const FORMAT_1 = { formatVersion: 1, hash: "rg64-1" };

/** It has no fingerprint of what its states offer. */
export function isPinOfFormat1({ labels, prints }: StoredLine): boolean {
  return prints.length === labels.length + 1;
}

/** Format 1 played every sample with the search's luck, and fingerprinted only the move that it took. */
const playSample: SamplePlayer = function* (walker, { depth, seed, prefer }, index, onPick) {
  let choices = 0;
  const choose = randomly(rollsOf(seed, index), prefer, (weights, at) => {
    choices = weights.length;
    onPick?.(weights, at);
  });
  for (const step of walker.walk(upTo(depth, tryingAll(choose)))) {
    if (!step) continue;
    hash([[index, walker.depth - 1, choices, step.weight, step.reward], step.label, walker.print]);
    yield [step, latestHash()];
  }
};

/** The baseline that format 1 would have had. Undefined if the run was stopped. */
export function measureAsFormat1(
  today: Game,
  options: Options & { rules: AnyRules },
  pins: Pins,
): Baseline | undefined {
  const game = new Game(options.rules, options, { ...today.hooks, hashInstance: hashInstanceV1 });
  const exploration = new Exploration(game, options, { isAudited: true, playSample });
  const measures = exploration.resume() as Measures;
  const walker = new Walker(game);
  const pinOf = ({ labels }: Line): StoredLine => {
    const prints = Array.from(walker.walk(following(labels)), () => walker.print);
    return { labels: walker.line.labels, prints, print: hashText(prints) };
  };
  const played = playUntil(game, exploration.deadline, () => mapRecord(pins, pinOf));
  // The older hash takes some states for one, so what follows from the graph alone may not be so.
  for (const found of game.faults.violations())
    if (isStopping(found.violation) || (found.source && !found.violation.loop)) today.faults.keep(found);
  if (played === TIMED_OUT || !exploration.graph) return undefined;

  const baseline = { ...makeBaseline(measures, policyOf(options.policy), played), ...FORMAT_1 };
  for (const row of baseline.states.depths) delete row.excused;
  delete baseline.samples?.steps;
  if (baseline.odds?.neverEnds === undefined) return baseline;
  delete baseline.odds;
  return { ...baseline, oddsUnavailable: "play can return to an earlier state, and odds need a game without cycles" };
}

/** Where the same rules give other figures than format 1 had, that format's were wrong. */
export function correctionsOf(old: Baseline, now: Baseline): string[] {
  const rates = ({ samples }: Baseline): unknown => [samples?.rates, samples?.means];
  return [
    old.states.total !== now.states.total &&
      `Format 1 took different states for one: it counts ${counted(old.states.total, "state")}, and there are ${grouped(now.states.total)}. The upgrade corrects that.`,
    old.options.random &&
      !isSame(rates(old), rates(now)) &&
      "Format 1 gave all samples one run of luck. Each now has its own, so the upgrade corrects the sampled figures.",
  ].filter((text) => typeof text === "string");
}
