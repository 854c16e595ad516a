export { explore } from "./measure/explore.js";
export type { Measurement } from "./measure/measurement.js";
export { type Config, defineConfig, type Scenario } from "./project/config.js";
export { external } from "./rules/external/external.js";
export { mutable } from "./rules/mutable.js";
export { defineRules, ILLEGAL, type Rules } from "./rules/rules.js";
export { shuffled } from "./rules/shuffled.js";
export { type Drafted, staged } from "./rules/staged.js";
export type { NextDraft, Turn } from "./rules/turns.js";
