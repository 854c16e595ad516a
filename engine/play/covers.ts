import { Misbehaviour } from "../rules/misbehaviour.js";
import type { Cover } from "../rules/rules.js";
import type { CheckedRules } from "./checked-rules.js";

/** Items, by the name of their list in `covers`. */
export type Covered = Map<string, Set<string>>;

export function addCovered(covered: Covered, list: string, items: Iterable<string>): void {
  const used = covered.get(list) ?? new Set();
  for (const item of items) used.add(item);
  covered.set(list, used);
}

/** Asks the rules' `covers` what each step uses. */
export class Covers {
  readonly isEmpty: boolean;
  private readonly lists: { name: string; cover: Cover<unknown, unknown>; items: Set<string> }[];

  constructor(private readonly checked: CheckedRules) {
    const covers = Object.entries(checked.rules.covers ?? {});
    this.lists = covers.map(([name, cover]) => ({ name, cover, items: new Set(cover.items) }));
    this.isEmpty = covers.length === 0;
  }

  note(covered: Covered, before: unknown, action: unknown, after: unknown, label: number): void {
    for (const { name, cover, items } of this.lists) {
      const ask = (): void => {
        const used = cover.uses(before, action, after) ?? undefined;
        if (used === undefined || (typeof used === "string" && covered.get(name)?.has(used))) return;
        const usedItems: readonly string[] = Array.isArray(used) ? used : [used];
        const stranger = usedItems.findIndex((item) => !items.has(item));
        if (stranger >= 0) {
          throw new Misbehaviour(
            "bad-result",
            `covers.${name} used "${usedItems[stranger]}", which is not in its items`,
          );
        }
        addCovered(covered, name, usedItems);
      };
      this.checked.call("covers", ask, label);
    }
  }
}
