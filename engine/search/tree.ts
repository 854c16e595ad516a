import { CheckedRules } from "../play/checked-rules.js";
import type { Game } from "../play/game.js";
import type { Listing } from "../play/listing.js";
import { FAILED } from "../play/results.js";

/** How each state was first reached. States are numbered in the order of their lines, so a parent comes first. */
export interface Tree {
  parents: { data: Int32Array };
  labels: { data: Int32Array };
  names: readonly string[];
}

export function lineTo({ parents, labels, names }: Tree, id: number): string[] {
  const line: string[] = [];
  for (let at = id; at > 0; at = parents.data[at]) line.push(names[labels.data[at]]);
  return line.reverse();
}

export function labelInto({ labels, names }: Tree, id: number): string | undefined {
  return id > 0 ? names[labels.data[id]] : undefined;
}

/** Rebuilds states by replaying their lines. It keeps the latest line, so neighbours cost a step or two each. */
export class Rebuilder {
  /** Moves replayed so far. */
  steps = 0;
  private readonly checked: CheckedRules;
  /** The state that is being played from. */
  private from = 0;
  private path: { id: number; state: unknown; listed?: Listing }[] = [];

  constructor(
    game: Game,
    private readonly tree: Tree,
  ) {
    this.checked = new CheckedRules(game, { line: () => ({ labels: lineTo(tree, this.from) }) });
  }

  /** The state, or FAILED if its line can no longer be played. */
  at(id: number): unknown {
    const { path, checked, tree } = this;
    this.from = 0;
    if (path.length === 0) path.push({ id: 0, state: checked.start() });
    const missing: number[] = [];
    for (let wanted = id; wanted !== path[path.length - 1].id; ) {
      if (path[path.length - 1].id > wanted) path.pop();
      else {
        missing.push(wanted);
        wanted = tree.parents.data[wanted];
      }
    }
    let last = path[path.length - 1];
    for (const next of missing.reverse()) {
      if (last.state === FAILED) break;
      this.from = last.id;
      last.listed ??= checked.list(last.state);
      last = { id: next, state: checked.follow(last.state, labelInto(tree, next) as string, last.listed) };
      path.push(last);
      this.steps++;
    }
    return last.state;
  }

  /** Drops the kept line, when a state on it may have been changed. */
  forget(): void {
    this.path = [];
  }
}
