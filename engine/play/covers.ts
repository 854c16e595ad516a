import { Misbehaviour } from "../rules/misbehaviour.js";
import type { Cover } from "../rules/rules.js";
import { Seeded } from "../rules/seeded.js";
import { addToSets } from "../util/data.js";
import type { CheckedRules } from "./checked-rules.js";

/** Items, by the name of their list in `covers`. */
export type Covered = Map<string, Set<string>>;

export function itemsIn(covered: Covered | undefined): string[] {
  const all: string[] = [];
  for (const items of covered?.values() ?? []) all.push(...items);
  return all;
}

interface List {
  name: string;
  cover: Cover<unknown, unknown>;
  items: Set<string>;
}

let wasUnseenRead = false;
const refuse = (): never => {
  wasUnseenRead = true;
  throw new Error("This state is not at hand.");
};

/** Stands for a state that is not at hand, and tells if it is read. */
export const UNSEEN: unknown = new Proxy({}, new Proxy({}, { get: () => refuse }));

/** Asks the rules' `covers` what each step uses. */
export class Covers {
  readonly isEmpty: boolean;
  private readonly lists: List[];

  constructor(private readonly checked: CheckedRules) {
    const covers = Object.entries(checked.rules.covers ?? {});
    this.lists = covers.map(([name, cover]) => ({ name, cover, items: new Set(cover.items) }));
    this.isEmpty = covers.length === 0;
  }

  note(covered: Covered, before: unknown, action: unknown, after: unknown, label: number): void {
    for (const list of this.lists) this.checked.call("covers", () => use(covered, list, before, action, after), label);
  }

  /** What a step uses, with UNSEEN for one of its states. Undefined if a list needs that state, or fails. */
  ask(before: unknown, action: unknown, after: unknown, label: number): Covered | undefined {
    if (this.isEmpty) return undefined;
    const covered: Covered = new Map();
    const seen = before === UNSEEN ? after : before;
    const [from, to] = [before, after].map((state) =>
      state === UNSEEN && seen instanceof Seeded ? new Seeded(UNSEEN, seen.draws) : state,
    );
    wasUnseenRead = false;
    const askAll = (): void => {
      try {
        for (const list of this.lists) use(covered, list, from, action, to);
      } catch {
        wasUnseenRead = true;
      }
    };
    this.checked.call("covers", askAll, label);
    return wasUnseenRead ? undefined : covered;
  }
}

function use(covered: Covered, { name, cover, items }: List, before: unknown, action: unknown, after: unknown): void {
  const used = cover.uses(before, action, after) ?? undefined;
  if (used === undefined || (typeof used === "string" && covered.get(name)?.has(used))) return;
  const usedItems: readonly string[] = Array.isArray(used) ? used : [used];
  const stranger = usedItems.findIndex((item) => !items.has(item));
  if (stranger >= 0)
    throw new Misbehaviour("bad-result", `covers.${name} used "${usedItems[stranger]}", which is not in its items`);
  addToSets(covered, name, usedItems);
}
