import * as z from "zod";
import { FORBIDDABLE, type Forbiddable } from "../rules/misbehaviour.js";
import { exactly } from "../util/schema.js";

export const APPROVABLE = ["collapse", "weakened", "drift", "new"] as const;
export type Approvable = (typeof APPROVABLE)[number];

export interface Policy {
  /** The share of reachable states whose loss is a collapse. Default: 0.25. */
  collapse: number;
  /** What a pull request needs approval for. Default: collapse and weakened. */
  requireApproval: readonly Approvable[];
  /** Whether content in `covers` that no scenario uses is a violation. Default: false. */
  requireCoverage: boolean;
  /** What is a violation, and not just a warning. Default: all three. */
  forbid?: readonly Forbiddable[];
}

export const policySchema = exactly({
  collapse: z.number().min(0).max(1),
  requireApproval: z.array(z.enum(APPROVABLE)),
  requireCoverage: z.boolean(),
  forbid: z.array(z.enum(FORBIDDABLE)).optional(),
});

/** A scenario's policy over the config's, over the defaults. */
export function policyOf(shared: Partial<Policy> = {}, own: Partial<Policy> = {}): Policy {
  const requireApproval = own.requireApproval ?? shared.requireApproval ?? ["collapse", "weakened"];
  const forbid = FORBIDDABLE.filter((check) => (own.forbid ?? shared.forbid ?? FORBIDDABLE).includes(check));
  return {
    collapse: own.collapse ?? shared.collapse ?? 0.25,
    requireApproval: APPROVABLE.filter((verdict) => requireApproval.includes(verdict)),
    requireCoverage: own.requireCoverage ?? shared.requireCoverage ?? false,
    forbid,
  };
}
