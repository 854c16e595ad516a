// A transcript is play written down as plain data: what each move did to each field. Two versions of the rules never
// share a process, so they are compared by their transcripts. A state holds only what its move changed, which keeps the
// size in step with the number of moves, however large the view is.

import { hex } from "../hash/digest.js";
import type { Moves } from "../play/checked-rules.js";
import { itemsIn } from "../play/covers.js";
import { readExcused } from "../play/excused.js";
import { type Origin, originOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { isShown, partsOfSent, pathTo } from "../play/sights.js";
import { isLabelOf } from "../rules/choice.js";
import { type Bounds, boundsOf, choiceName } from "../rules/choice-values.js";
import { viewOf } from "../rules/rules.js";
import { Seeded } from "../rules/seeded.js";
import { mapRecord, own, sortedRecord, without } from "../util/data.js";
import { type FieldMap, fineFieldReader } from "../util/fields.js";
import { canonicalText } from "../util/values.js";
import type { Step, Walker } from "./walker.js";

/** What a state holds besides its view, and a move besides its result, under the names of fields. */
export const [OUTCOME, PLAYER, CHANCE, REWARD] = ["(outcome)", "(next player)", "(chance)", "(reward)"];

/** A field is looked up by going back to a state that has them all, so there is one every so many steps. */
const STEPS_BETWEEN_WHOLE = 64;

export interface SeenMove {
  label: string;
  /** Its items of `covers`. */
  items: string[];
  /** The name of the choice that it is a value of. */
  choice?: string;
  weight?: number;
  reward?: number;
}

export interface SeenState {
  /** The move that led here, and the place of the state that it was played from. A start has neither. */
  move?: SeenMove;
  from?: number;
  /** Of the view. */
  print: string;
  /** The fields that the move changed, as they were and as they are. */
  was: FieldMap;
  is: FieldMap;
  whole?: FieldMap;
  /** The random numbers drawn on the way here. */
  draws?: number;
  /** The labels that it lists, less those that were found to lead nowhere. Undefined if it was not asked. */
  offered?: string[];
  /** Of its choices, and the values of those that were drawn here and refused. */
  bounds?: Bounds;
  refusedValues?: string[];
  /** For each player, the paths whose text the move changed in what is sent. Null stands for one that is now hidden. */
  sent?: Record<string, Record<string, string | null>>;
  /** Whether a label may be missing because its move failed a check. */
  hasFault?: boolean;
}

export interface Transcript extends Origin {
  /** The start comes first, and each state after the one that it was played from. */
  states: SeenState[];
  /** Whether a listed move was refused. Then only playing a move shows that it is legal. */
  listsIllegal: boolean;
}

interface PrintedView {
  view: unknown;
  print: string;
}

/** A state that was written down. */
export interface Position {
  at: number;
  depth: number;
  state: unknown;
  fields: FieldMap;
  sent?: Record<string, FieldMap>;
}

/** The fields of `one` that `other` lacks, or has another value for. */
export function fieldsUnlike(one: FieldMap, other: FieldMap): FieldMap {
  const unlike = new Map<string, string>();
  one.forEach((text, field) => {
    if (other.get(field) !== text) unlike.set(field, text);
  });
  return unlike;
}

/** Every path that a message shows. Only a value without parts has a text. */
function sentFields(value: unknown, path = ""): [path: string, text: string][] {
  if (!isShown(value)) return [];
  const parts = partsOfSent(value);
  return [
    [path, parts.length > 0 ? "…" : canonicalText(value)],
    ...parts.flatMap(([key, part]) => sentFields(part, pathTo(path, key))),
  ];
}

function sentChanges(old: Record<string, FieldMap> = {}, now: Record<string, FieldMap>): SeenState["sent"] {
  return mapRecord({ ...old, ...now }, (_, player) => {
    const [was = new Map(), is = new Map()] = [own(old, player), own(now, player)];
    const hidden = sortedRecord([...fieldsUnlike(was, is).keys()].map((path) => [path, null]));
    return { ...hidden, ...Object.fromEntries(fieldsUnlike(is, was)) };
  });
}

function seenMove({ label, used, action, weight, reward }: Step): SeenMove {
  return { label, items: itemsIn(used), choice: choiceName(action), weight, reward };
}

/** Writes down what one walker plays from one start. */
export class Transcriber {
  readonly transcript: Transcript;
  private readonly reader = fineFieldReader();

  constructor(
    private readonly walker: Walker,
    origin: Origin,
  ) {
    this.transcript = { ...originOf(origin), states: [], listsIllegal: false };
  }

  /** The state that the walker has come to. */
  arrived(from: Position | undefined, step: Step | undefined): Position {
    const { checked, state, outcome } = this.walker;
    return this.add(from, step && seenMove(step), state, this.shown(checked.view(state)), outcome);
  }

  /** What the walker's state offers. It plays all the moves, those with these labels, or none. */
  offers(here: Position, tries: "all" | readonly string[], nextLabel?: string): Map<string, Position> {
    const { walker } = this;
    const { met } = walker.game.faults;
    const listed = walker.listed();
    const results =
      tries === "all"
        ? this.results(here, walker.tryAll(), nextLabel)
        : tries.flatMap((label) => this.results(here, walker.tryOne(label)));
    const played = new Map(results);
    const refused = without(tries === "all" ? without(listed, walker.listed()) : tries, played.keys());
    const choices = walker.listedChoices;
    Object.assign(this.transcript.states[here.at], { offered: listed }, choices && { bounds: boundsOf(choices) });
    this.refused(here, refused, walker.game.faults.met > met);
    return played;
  }

  noteFault({ at }: Position): void {
    this.transcript.states[at].hasFault = true;
  }

  refused({ at }: Position, labels: readonly string[], hasFault: boolean): void {
    const state = this.transcript.states[at];
    const drawn = without(labels, state.offered ?? []).filter((label) =>
      Object.keys(state.bounds ?? {}).some((name) => isLabelOf(name, label)),
    );
    if (drawn.length > 0 && !hasFault) state.refusedValues = [...(state.refusedValues ?? []), ...drawn];
    const offered = without(state.offered ?? [], labels);
    if (offered.length === state.offered?.length) return;
    Object.assign(state, { offered }, hasFault && { hasFault });
    this.transcript.listsIllegal ||= !hasFault;
  }

  private results(here: Position, moves: Moves, skipped?: string): [string, Position][] {
    const { walker } = this;
    const { checked } = walker;
    const { rules } = checked;
    const results: [string, Position][] = [];
    for (const [at, id] of moves.labels.slice(0, moves.count).entries()) {
      const [label, state] = [walker.nameOf(id), moves.states[at]];
      if (label === skipped) continue;
      const move = seenMove(walker.stepOf(moves, at));
      const view = checked.view(state, id);
      const hashed = walker.hashResult(view, id);
      const shown = { view, print: hashed ? hex(hashed) : "" };
      results.push([label, this.add(here, move, state, shown, checked.outcome(state, id))]);
    }
    for (const { label: id, state } of moves.excused) {
      const shown = this.shown(readExcused(() => viewOf(rules, state)) ?? FAILED);
      const outcome = readExcused(() => rules.outcome?.(state));
      const move = { label: walker.nameOf(id), items: [] };
      results.push([move.label, this.add(here, move, FAILED, shown, outcome)]);
    }
    return results;
  }

  private shown(view: unknown): PrintedView {
    return { view, print: this.walker.checked.print(view) };
  }

  private add(
    from: Position | undefined,
    move: SeenMove | undefined,
    state: unknown,
    { view, print }: PrintedView,
    outcome: unknown,
  ): Position {
    const { checked } = this.walker;
    const isOver = typeof outcome === "string";
    const player = isOver || state === FAILED ? from?.fields.get(PLAYER) : checked.playerAt(state);
    const fields = view === FAILED ? new Map<string, string>() : this.reader.read(view);
    fields.set(OUTCOME, isOver ? outcome : "ongoing").set(PLAYER, player ?? "none");
    const depth = from ? from.depth + 1 : 0;
    const label = move && state !== this.walker.state ? checked.labels.idOf(move.label) : undefined;
    const messages = state === FAILED ? undefined : checked.sent(state, label)?.messages;
    const sent = messages && mapRecord(messages, (message) => new Map(sentFields(message)));
    const { states } = this.transcript;
    const seen: SeenState = {
      move,
      from: from?.at,
      print,
      was: fieldsUnlike(from?.fields ?? fields, fields),
      is: fieldsUnlike(fields, from?.fields ?? fields),
    };
    if (depth % STEPS_BETWEEN_WHOLE === 0) seen.whole = fields;
    if (state instanceof Seeded) seen.draws = state.draws;
    if (sent) seen.sent = sentChanges(from?.sent, sent);
    states.push(seen);
    return { at: states.length - 1, depth, state, fields, sent };
  }
}
