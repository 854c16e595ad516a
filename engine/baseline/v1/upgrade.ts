import type { OlderFormat } from "../../measure/exploration.js";
import { following } from "../../play/choosers.js";
import type { Line } from "../../play/line.js";
import type { Walker } from "../../play/walker.js";
import { mapRecord, own } from "../../util/data.js";
import { counted, grouped } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import type { Baseline } from "../baseline.js";
import type { PinnedLine } from "../pins.js";
import type { Stored } from "../stored.js";
import { hashInstanceV1, OLD_HASH_NAME } from "./hash.js";
import { playSampleV1 } from "./samples.js";

// Format 1 is judged on its own terms: today's rules are measured a second time, as that format did it.

export const FORMAT_1 = { formatVersion: 1, hash: OLD_HASH_NAME };
export const MEASURING_V1: OlderFormat = { hash: hashInstanceV1, playSample: playSampleV1 };

export function isPinOfFormat1({ choices }: PinnedLine): boolean {
  return choices === undefined;
}

export function holdsFormat1(stored: Stored | undefined): boolean {
  return stored?.baseline?.formatVersion === 1 || Object.values(stored?.pins ?? {}).some(isPinOfFormat1);
}

/** The walker's game must have the older hash. */
export function pinOfFormat1(walker: Walker, { labels }: Line): PinnedLine {
  const fingerprints = Array.from(walker.walk(following(labels)), () => walker.fingerprint());
  return { labels: walker.line.labels, fingerprints };
}

/** Format 1's figures, if they follow from today's: most views hash as they did, and then agree with what is stored. */
export function derivedFormat1(baseline: Baseline, olds: readonly Stored[]): Baseline | undefined {
  if (baseline.samples || Object.keys(baseline.pins).length > 0) return undefined;
  const depths = baseline.states.depths.map(({ excused: _excused, ...row }) => row);
  const { corpus: _corpus, ...figures } = baseline;
  const old = { ...figures, ...FORMAT_1, states: { ...baseline.states, depths } };
  return olds.every((stored) => isSame({ ...stored.baseline, corpus: 0 }, { ...old, corpus: 0 })) ? old : undefined;
}

/** Today's figures and pins, each in the format of what is stored. */
export function inFormatOf(stored: Stored | undefined, after: Baseline, asFormat1: Baseline | undefined): Baseline {
  if (!stored || !asFormat1) return after;
  const pins = mapRecord(after.pins, (pin, name) => {
    const old = own(stored.pins, name);
    return (old && isPinOfFormat1(old) && own(asFormat1.pins, name)) || pin;
  });
  return {
    ...(stored.baseline?.formatVersion === 1 ? asFormat1 : after),
    pins,
    ...(after.corpus && { corpus: after.corpus }),
  };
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
