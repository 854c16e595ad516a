import type { FaultReport } from "../../play/fault-list.js";
import type { Game } from "../../play/game.js";
import type { Line } from "../../play/line.js";
import { realTime } from "../../rules/randomness.js";
import { ints } from "../column.js";
import { type DetailArrays, Details } from "../details.js";
import { type Destination, Expander, type Task } from "../expander.js";
import type { FieldData } from "../field-prints.js";
import { PendingLinks } from "../links.js";
import { SeenTable } from "../table.js";
import type { Tally } from "../tally.js";

export interface TaskRequest {
  kind: "task";
  task: Task;
  maxStates: number;
  /** The search's tree, in shared memory, and the names that the helper has not been told yet. */
  tree: { parents: Int32Array; labels: Int32Array; identities: Int32Array; newNames: string[] };
  /** Which of the states that the helper found last were new, and the number that the first of them got. */
  kept: { indexes: Int32Array; first: number } | undefined;
}

export interface TaskReply {
  kind: "task";
  tally: Tally;
  milliseconds: number;
  /** The distinct states that it found, in order. Some may be known to the search. */
  found: { hashes: Int32Array; parents: Int32Array; labels: Int32Array; links: Int32Array };
  details: DetailArrays;
  newNames: string[];
}

export type Request = TaskRequest | { kind: "checkFound" } | { kind: "fields" };

export type Reply = (TaskReply | { kind: "checkFound" } | { kind: "fields"; fields: FieldData[] }) & {
  faults: FaultReport;
  /** Lines on which moves left work behind. */
  waiting: Line[];
};

/**
 * A helper's side of a shared search. States cannot be sent between threads, so it keeps those that it found, and
 * rebuilds by replay any other that it is given.
 */
export class Helper {
  private readonly tree = {
    parents: { data: new Int32Array() },
    labels: { data: new Int32Array() },
    names: [] as string[],
  };
  private readonly identities: { data: Int32Array } = { data: new Int32Array() };
  private readonly expander: Expander;
  private destination: Required<Destination> | undefined;
  private namesTold = 0;

  constructor(private readonly game: Game) {
    this.expander = new Expander(game, this.tree, this.identities);
  }

  answer(request: Request): Reply {
    const { expander, game } = this;
    if (request.kind === "checkFound") expander.checkFound(this.destination as Destination);
    const reply =
      request.kind === "task"
        ? this.run(request)
        : request.kind === "fields"
          ? { ...request, fields: expander.fields.data() }
          : request;
    return { ...reply, faults: game.faults.report, waiting: request.kind === "fields" ? game.waiting.lines : [] };
  }

  private run({ task, maxStates, tree, kept }: TaskRequest): TaskReply {
    const started = realTime();
    const { expander } = this;
    Object.assign(this.tree.parents, { data: tree.parents });
    Object.assign(this.tree.labels, { data: tree.labels });
    this.identities.data = tree.identities;
    for (const name of tree.newNames) this.tree.names.push(name);
    expander.hold(
      kept?.first ?? 0,
      Array.from(kept?.indexes ?? [], (index) => expander.found[index]),
    );

    // Shared memory is freed late, so the same columns serve every task.
    this.destination ??= {
      table: new SeenTable(maxStates),
      parents: ints(),
      labels: ints(),
      details: new Details(),
      pendingLinks: new PendingLinks(),
    };
    const { table, parents, labels, details, pendingLinks } = this.destination;
    table.clear();
    details.clear();
    parents.length = 0;
    labels.length = 0;
    pendingLinks.sums.length = 0;
    const tally = expander.run(task, this.destination);

    const newNames = this.game.labels.names.slice(this.namesTold);
    this.namesTold += newNames.length;
    const found = {
      hashes: table.hashes.values(),
      parents: parents.values(),
      labels: labels.values(),
      links: pendingLinks.sums.values(),
    };
    return { kind: "task", tally, milliseconds: realTime() - started, found, details: details.arrays(), newNames };
  }
}
