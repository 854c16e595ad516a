import { type Group, groupChanges } from "../compare/groups.js";
import type { Judgements } from "../compare/judgement.js";
import type { AssessOptions } from "./assess.js";
import { check } from "./check.js";
import type { Project } from "./project.js";
import { record } from "./update.js";

/** One change, which may show in many scenarios. */
export interface Change extends Group {
  judgements: Judgements;
}

/** The changes that wait for a decision. */
export async function pendingChanges(project: Project, options: AssessOptions): Promise<Change[]> {
  return changesIn((await check(project, { ...options, regenerates: true })).scenarios);
}

function changesIn(scenarios: Judgements): Change[] {
  return groupChanges(scenarios).map((group) => ({
    ...group,
    judgements: Object.fromEntries([group.name, ...group.others].map((name) => [name, scenarios[name]])),
  }));
}

/** "split" asks again for each scenario of a change. */
export type Answer = "accept" | "reject" | "skip" | "split" | "quit";

/** Scenarios, by what was decided. */
export type Decisions = Record<"accepted" | "rejected" | "skipped", string[]>;

/** Asks about each change in turn. What is accepted is written at once, so that quitting keeps it. */
export async function review(
  root: string,
  changes: readonly Change[],
  ask: (change: Change, place: number, count: number) => Promise<Answer>,
): Promise<Decisions> {
  const decisions: Decisions = { accepted: [], rejected: [], skipped: [] };
  const queue = [...changes];
  let answer: Answer | undefined;
  for (let at = 0; at < queue.length; at++) {
    const { judgement, judgements } = queue[at];
    if (answer !== "quit") answer = await ask(queue[at], at + 1, queue.length);
    if (answer === "split") queue.splice(at--, 1, ...singly(judgements));
    else if (answer === "accept" && judgement.verdict !== "violation") {
      await record(root, judgements);
      decisions.accepted.push(...Object.keys(judgements));
    } else decisions[answer === "reject" ? "rejected" : "skipped"].push(...Object.keys(judgements));
  }
  return decisions;
}

function singly(judgements: Judgements): Change[] {
  return Object.entries(judgements).flatMap(([name, judgement]) => changesIn({ [name]: judgement }));
}
