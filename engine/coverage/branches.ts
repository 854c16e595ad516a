import type { Profiler } from "node:inspector";
import type { Node } from "acorn";
import { hashWord } from "../hash/hash.js";
import { seedAt } from "../rules/generator.js";
import { isObject, sum } from "../util/data.js";

/** Code that may be skipped. If it has a `test`, skipping it is an outcome too. Both are offsets. */
interface Branch {
  arm: number;
  test?: number;
  lines?: Routine["lines"];
}

interface Routine {
  body: number;
  lines: [first: Place, last: Place];
  branches: Branch[];
}

export type Place = { line: number; column: number };
type AnyNode = Node & Record<string, Node | undefined>;

/** The outcomes of one script's branches, each with a number that any process gives it. Entering a function is one. */
export class ScriptBranches {
  readonly total: number;
  /** By where they end, which V8 and the parser agree on. Of those that end together, the outermost is first. */
  private readonly routines = new Map<number, Routine[]>();
  private readonly key: number;

  constructor(name: string, program: Node) {
    this.key = hashWord(name);
    for (const statement of (program as Node & { body: AnyNode[] }).body)
      if (!isCompilerHelper(statement)) this.visit(statement);
    this.total = sum(this.all().map((routine) => this.outcomesOf(routine).length));
  }

  /** Adds the outcomes that V8 counted. */
  addRun(functions: readonly Profiler.FunctionCoverage[], ran: number[]): void {
    for (const { ranges } of functions) {
      const [{ startOffset, endOffset, count }] = ranges;
      const routine = count === 0 ? undefined : this.routines.get(endOffset)?.find(({ body }) => body >= startOffset);
      if (!routine) continue;
      // V8 lists each range before those inside it.
      const countAt = (at: number): number =>
        ranges.findLast((range) => range.startOffset <= at && at < range.endOffset)?.count ?? 0;
      ran.push(this.idOf(routine.body, 0));
      for (const { arm, test } of routine.branches) {
        const taken = countAt(arm);
        if (taken !== 0) ran.push(this.idOf(arm, 1));
        if (test !== undefined && countAt(test) > taken) ran.push(this.idOf(arm, 2));
      }
    }
  }

  /** The outcomes in the functions that `isWanted` picks by their first and last place. */
  within(isWanted: (first: Place, last: Place) => boolean): number[] {
    return this.all().flatMap((routine) => (isWanted(...routine.lines) ? this.outcomesOf(routine) : []));
  }

  /** Of those, only the ones of the branches that it picks too. */
  on(isWanted: (first: Place, last: Place) => boolean): number[] {
    return this.all()
      .filter(({ lines }) => isWanted(...lines))
      .flatMap((routine) =>
        this.outcomesOf({ ...routine, branches: routine.branches.filter(({ lines }) => lines && isWanted(...lines)) }),
      );
  }

  private all(): Routine[] {
    return [...this.routines.values()].flat();
  }

  private outcomesOf({ body, branches }: Routine): number[] {
    return [
      this.idOf(body, 0),
      ...branches.flatMap(({ arm, test }) => [this.idOf(arm, 1), ...(test === undefined ? [] : [this.idOf(arm, 2)])]),
    ];
  }

  private idOf(offset: number, outcome: number): number {
    return seedAt(this.key, offset * 3 + outcome);
  }

  private visit(node: AnyNode, outer?: Routine): void {
    let routine = outer;
    if (node.type.includes("Function") && node.body && node.loc) {
      routine = { body: node.body.start, lines: [node.loc.start, node.loc.end], branches: [] };
      this.routines.set(node.end, [...(this.routines.get(node.end) ?? []), routine]);
    }
    const branch = routine && branchOf(node);
    if (branch) routine?.branches.push({ ...branch, ...(node.loc && { lines: [node.loc.start, node.loc.end] }) });
    for (const part of Object.values(node).flat() as unknown[])
      if (isObject(part) && "type" in part) this.visit(part as AnyNode, routine);
  }
}

function branchOf(node: AnyNode): Branch | undefined {
  const { type, test, consequent, left, right, body } = node;
  if (type === "IfStatement" || type === "ConditionalExpression")
    return consequent && { arm: consequent.start, test: test?.start };
  if (type === "LogicalExpression") return right && { arm: right.start, test: left?.start };
  if (type === "SwitchCase") return { arm: node.start };
  return /^(For|While|Catch)/.test(type) && body ? { arm: body.start } : undefined;
}

/** Compilers put helpers such as `__name` and `__export` at the top of a file. */
function isCompilerHelper(statement: AnyNode): boolean {
  const { declarations, expression } = statement as Node & { declarations?: AnyNode[]; expression?: AnyNode };
  const name = declarations?.[0].id ?? expression?.callee ?? statement.id;
  return /^__[a-z]/.test((name as { name?: string } | undefined)?.name ?? "");
}
