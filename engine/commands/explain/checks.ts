import type { Store } from "../../baseline/stored.js";
import { isOfPlay, type Judgement, type Judgements } from "../../compare/judgement.js";
import type { Warning } from "../../compare/warning.js";
import { namesIn, own } from "../../util/data.js";
import { listed } from "../../util/text.js";
import type { Project } from "../project.js";
import { askOldRules, type OldWork } from "./versions.js";

/** Notes on each judgement the checks whose code differs in the base's rules. Returns why that could not be told, if so. */
export async function noteRewrittenChecks(
  project: Project,
  commit: string,
  judgements: Judgements,
  base: Store,
): Promise<Warning[]> {
  const hasChecks = ({ after }: Judgement): boolean =>
    !!after && namesIn(after.never, after.everyStep, after.sometimes, after.alwaysReachable ?? {}).length > 0;
  const wanted = Object.entries(judgements).filter(([name, judgement]) => base.has(name) && hasChecks(judgement));
  const codeIn = ({ runner }: Project, name: string): Promise<Record<string, string>> =>
    runner.run("checkCode", name, null, { keepsModules: true });
  const works = wanted.map(([name, judgement]): OldWork => {
    const compare: OldWork[1] = async (old, oldName) => {
      const [was, is] = await Promise.all([codeIn(old, oldName), codeIn(project, name)]);
      const rewritten = Object.keys(is).filter((check) => (own(was, check) ?? is[check]) !== is[check]);
      if (rewritten.length > 0) judgement.rewritten = rewritten;
    };
    return [base.get(name)?.renamedFrom ?? name, compare];
  });
  return askOldRules(project, commit, works, "The code of the checks could not be held against the base's.");
}

/** Names the rewritten checks of scenarios that play as they did. Those of the others are findings. */
export function rewrittenWarnings(judgements: Judgements, againstBase: Judgements): Warning[] {
  const checks = Object.entries(judgements).flatMap(([name, { rewritten = [] }]) => {
    const change = own(againstBase, name);
    return change && isOfPlay(change) ? [] : rewritten;
  });
  if (checks.length === 0) return [];
  return [{ message: `The code of ${listed([...new Set(checks)])} changed. See that it still checks what it should.` }];
}
