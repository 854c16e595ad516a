import { digest } from "../hash/digest.js";
import { hash } from "../hash/hash.js";
import { compareText } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { grouped } from "../util/text.js";
import { defaultLabel } from "../util/values.js";

const SMALL_ACTIONS = 4096;

/** Numbers labels as they are met. The numbers never reach a result; the order and hashes of the texts do. */
export class Labels {
  readonly names: string[] = [];
  /** Two words a label. */
  readonly hashes: number[] = [];
  private readonly ids = new Map<string, number>();
  private readonly idsOfNumbers = new Int32Array(SMALL_ACTIONS).fill(-1);
  private ranks = new Int32Array(0);
  private textComparisons = 0;

  idOf(name: string): number {
    return this.ids.get(name) ?? this.add(name);
  }

  /** The id of an action's default label. */
  idOfAction(action: unknown): number {
    if (typeof action !== "number" || (action & (SMALL_ACTIONS - 1)) !== action) return this.idOf(defaultLabel(action));
    if (this.idsOfNumbers[action] < 0) this.idsOfNumbers[action] = this.idOf(defaultLabel(action));
    return this.idsOfNumbers[action];
  }

  private add(name: string): number {
    if (name.length > LIMITS.labelLength) {
      const most = grouped(LIMITS.labelLength);
      throw new RulegateError(`An action's label is longer than ${most} characters. Give the rules a short \`label\`.`);
    }
    hash(name);
    this.hashes.push(digest[0], digest[1]);
    this.ids.set(name, this.names.length);
    return this.names.push(name) - 1;
  }

  /** Sorts the first `count` ids into label order, and their actions with them. */
  sort(ids: number[], actions: unknown[], count: number): void {
    const isRanked = this.ranks.length === this.names.length;
    if (isRanked && count <= 64) {
      this.sortByRank(ids, actions, count);
      return;
    }
    const { names } = this;
    const moves = ids.slice(0, count).map((id, index) => ({ id, action: actions[index] }));
    moves.sort((a, b) => compareText(names[a.id], names[b.id]));
    for (const [index, { id, action }] of moves.entries()) {
      ids[index] = id;
      actions[index] = action;
    }
    // Ranking pays only once the labels have mostly been met.
    this.textComparisons += count;
    if (!isRanked && this.textComparisons > names.length * 4) this.rank();
  }

  private sortByRank(ids: number[], actions: unknown[], count: number): void {
    const { ranks } = this;
    for (let next = 1; next < count; next++) {
      const id = ids[next];
      const rank = ranks[id];
      if (ranks[ids[next - 1]] <= rank) continue;
      const action = actions[next];
      let at = next;
      for (; at > 0 && ranks[ids[at - 1]] > rank; at--) {
        ids[at] = ids[at - 1];
        actions[at] = actions[at - 1];
      }
      ids[at] = id;
      actions[at] = action;
    }
  }

  private rank(): void {
    const { names } = this;
    const order = [...names.keys()].sort((a, b) => compareText(names[a], names[b]));
    this.ranks = new Int32Array(names.length);
    for (const [rank, id] of order.entries()) this.ranks[id] = rank;
    this.textComparisons = 0;
  }
}
