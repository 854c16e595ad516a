import { types } from "node:util";
import type { Config } from "../../project/config.js";
import { engineOf } from "../../rules/external/engine.js";

/** From the config to the deepest thing that is read of it: `scenarios.name.rules.covers.cards.items`. */
const DEEPEST = 6;

/** Whether merely reading a config may run some of its code. */
export function hasGetters(config: Config): boolean {
  const depths = new Map<object, number>([[config, 0]]);
  for (const [owner, depth] of depths) {
    if (types.isProxy(owner)) return true;
    // Those of an external engine's rules are rulegate's own.
    if (engineOf(owner)) continue;
    // Its items may be millions, and are plain data.
    if (Array.isArray(owner)) continue;
    if (inheritsGetters(owner)) return true;
    for (const { get, value } of Object.values(Object.getOwnPropertyDescriptors(owner))) {
      if (get) return true;
      if (depth < DEEPEST && typeof value === "object" && value && !depths.has(value)) depths.set(value, depth + 1);
    }
  }
  return false;
}

function inheritsGetters(owner: object): boolean {
  const prototype = Object.getPrototypeOf(owner);
  if (prototype === null || prototype === Object.prototype) return false;
  const hasOne = Object.values(Object.getOwnPropertyDescriptors(prototype)).some(({ get }) => get);
  return hasOne || inheritsGetters(prototype);
}
