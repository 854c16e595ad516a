import {
  CHANCE,
  fieldsUnlike,
  REWARD,
  type SeenMove,
  type SeenState,
  type Transcript,
} from "../../lines/transcript.js";
import { type Line, lineFrom, lineId, type Origin } from "../../play/line.js";
import type { Bounds } from "../../rules/choice-values.js";
import { addToSets, groupBy, own } from "../../util/data.js";
import type { FieldMap } from "../../util/fields.js";

/** How one version's fields are read, so that they can be held against the other's. */
export interface Reading {
  translate(fields: FieldMap): FieldMap;
  /** False for a field that only one version has. */
  isShared(field: string): boolean;
}

const AS_WRITTEN: Reading = { translate: (fields) => fields, isShared: () => true };

/** A state of a transcript, linked to those around it. */
export class PlayedState {
  readonly next = new Map<string, PlayedState>();
  readonly depth: number;
  readonly move: SeenMove | undefined;
  /** Its move's items of `covers`, or else its choice or its label, since a label may be a mere slot. */
  readonly name: string;
  /** The fields that its move changed, of those that both versions have, with the move's chance and reward. */
  readonly changed: string[] = [];
  offered: string[] | undefined;
  bounds: Bounds | undefined;
  /** Values of large choices that are not among those offered, and that were found to lead nowhere. */
  readonly refusedValues: string[] = [];
  hasFault = false;
  private readonly was: FieldMap;
  private readonly is: FieldMap;
  private readonly whole: FieldMap | undefined;

  constructor(
    readonly seen: SeenState,
    readonly origin: Origin,
    readonly parent: PlayedState | undefined,
    { translate, isShared }: Reading,
  ) {
    const { move } = seen;
    const was = translate(seen.was);
    const is = translate(seen.is);
    this.depth = parent ? parent.depth + 1 : 0;
    this.move = move;
    this.name = move?.items.length ? move.items.join(" + ") : (move?.choice ?? move?.label ?? "");
    const isAsWritten = was === seen.was && is === seen.is;
    this.was = isAsWritten ? was : fieldsUnlike(was, is);
    this.is = isAsWritten ? is : fieldsUnlike(is, was);
    this.whole = seen.whole && translate(seen.whole);
    for (const field of this.is.keys()) if (isShared(field)) this.changed.push(field);
    for (const field of this.was.keys()) if (!this.is.has(field) && isShared(field)) this.changed.push(field);
    if (move?.weight !== undefined) this.changed.push(CHANCE);
    if (move?.reward !== undefined) this.changed.push(REWARD);
  }

  /** Like `name`, but it tells the values of a choice apart. */
  get labelName(): string {
    return this.move && this.name === this.move.choice ? this.move.label : this.name;
  }

  /** A field's value here. */
  after(field: string): string | undefined {
    if (field === CHANCE) return this.move?.weight?.toString();
    if (field === REWARD) return this.move?.reward?.toString();
    for (let at: PlayedState = this; ; at = at.parent as PlayedState) {
      if (at.whole) return at.whole.get(field);
      const text = at.is.get(field);
      if (text !== undefined || at.was.has(field)) return text;
    }
  }

  /** A field's value before its move. */
  before(field: string): string | undefined {
    if (field === CHANCE || field === REWARD) return undefined;
    return this.was.get(field) ?? (this.is.has(field) ? undefined : this.after(field));
  }

  /** What a player is sent at a path. Undefined if it is hidden. */
  sent(player: string, path: string): string | undefined {
    for (let at: PlayedState | undefined = this; at; at = at.parent) {
      const text = own(own(at.seen.sent, player), path);
      if (text !== undefined) return text ?? undefined;
    }
    return undefined;
  }

  fields(): Map<string, string> {
    if (this.whole) return new Map(this.whole);
    const fields = (this.parent as PlayedState).fields();
    for (const field of this.was.keys()) if (!this.is.has(field)) fields.delete(field);
    for (const [field, text] of this.is) fields.set(field, text);
    return fields;
  }

  /** The fields that its move changed, or all those of a start. */
  touched(): string[] {
    return this.parent ? this.changed : [...this.fields().keys()];
  }

  /** Whether its move drew a random number. */
  get isLucky(): boolean {
    return this.seen.draws !== this.parent?.seen.draws;
  }

  line(): Line {
    const labels: string[] = [];
    for (let at: PlayedState = this; at.move; at = at.parent as PlayedState) labels.push(at.move.label);
    return lineFrom(this.origin, labels.reverse());
  }
}

/** All that one version was seen to play, as a tree for each start. A state that several transcripts have is there once. */
export class Played {
  readonly starts = new Map<string, PlayedState>();
  readonly states: PlayedState[] = [];
  /** The results of each move, by its name, the nearest first. */
  readonly uses: Map<string, PlayedState[]>;
  readonly listsIllegal: boolean;
  private readonly names = new Map<string, string | undefined>();

  constructor(
    transcripts: readonly Transcript[],
    readonly reading = AS_WRITTEN,
  ) {
    for (const transcript of transcripts) this.add(transcript);
    this.states.sort((a, b) => a.depth - b.depth);
    this.listsIllegal = transcripts.some(({ listsIllegal }) => listsIllegal);
    const results = this.states.filter(({ move }) => move);
    this.uses = groupBy(results, ({ name }) => name);
    for (const [label, all] of groupBy(results, ({ move }) => move?.label as string))
      this.names.set(label, all.every(({ name }) => name === all[0].name) ? all[0].labelName : undefined);
  }

  /** Each value that a start or a move gave to each field. Undefined stands for taking the field away. */
  values(): Map<string, Set<string | undefined>> {
    const values = new Map<string, Set<string | undefined>>();
    for (const state of this.states)
      for (const field of state.touched()) addToSets(values, field, [state.after(field)]);
    return values;
  }

  /** The name of a move that a state offers. Undefined if it was not played there, and its label has had several. */
  nameAt(state: PlayedState, label: string): string | undefined {
    return state.next.get(label)?.labelName ?? (this.names.has(label) ? this.names.get(label) : label);
  }

  private add(transcript: Transcript): void {
    const origin = lineFrom(transcript);
    const linked: PlayedState[] = [];
    for (const seen of transcript.states) {
      const parent = seen.from === undefined ? undefined : linked[seen.from];
      const siblings = parent?.next ?? this.starts;
      const key = seen.move?.label ?? lineId(origin);
      const state = siblings.get(key) ?? new PlayedState(seen, origin, parent, this.reading);
      if (!siblings.has(key)) this.states.push(state);
      siblings.set(key, state);
      // A transcript that tried more has struck out more.
      if (seen.offered) state.offered = state.offered?.filter((label) => seen.offered?.includes(label)) ?? seen.offered;
      state.bounds ??= seen.bounds;
      if (seen.refusedValues) state.refusedValues.push(...seen.refusedValues);
      state.hasFault ||= seen.hasFault ?? false;
      linked.push(state);
    }
  }
}
