import { latestHash } from "../../hash/digest.js";
import { hash } from "../../hash/hash.js";
import { rollsOf, type SamplePlayer } from "../../measure/sampler.js";
import { randomly, tryingAll, upTo } from "../../play/choosers.js";

/** Format 1 played every sample with the search's luck, and fingerprinted only the move that it took. */
export const playSampleV1: SamplePlayer = function* (walker, { depth, seed, prefer }, index, onPick) {
  let choices = 0;
  const choose = randomly(rollsOf(seed, index), prefer, (weights, at) => {
    choices = weights.length;
    onPick?.(weights, at);
  });
  for (const step of walker.walk(upTo(depth, tryingAll(choose)))) {
    if (!step) continue;
    hash([[index, walker.depth - 1, choices, step.weight, step.reward], step.label, walker.fingerprint()]);
    yield [step, latestHash()];
  }
};
