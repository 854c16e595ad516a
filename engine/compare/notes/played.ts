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
import { groupBy, own } from "../../util/data.js";
import type { Fields } from "../../util/fields.js";

/** How one version's fields are read, so that they can be held against the other's. */
export interface Reading {
  translate(fields: Fields): Fields;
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
  readonly changed: string[];
  offered: string[] | undefined;
  bounds: Bounds | undefined;
  /** Values of large choices that are not among those offered, and that were found to lead nowhere. */
  readonly refusedValues: string[] = [];
  hasFault = false;
  private readonly was: Fields;
  private readonly is: Fields;
  private readonly whole: Fields | undefined;

  constructor(
    readonly seen: SeenState,
    readonly origin: Origin,
    readonly parent: PlayedState | undefined,
    { translate, isShared }: Reading,
  ) {
    const { move } = seen;
    const [was, is] = [seen.was, seen.is].map(translate);
    this.depth = parent ? parent.depth + 1 : 0;
    this.move = move;
    this.name = move?.items.length ? move.items.join(" + ") : (move?.choice ?? move?.label ?? "");
    const isAsWritten = was === seen.was && is === seen.is;
    [this.was, this.is] = isAsWritten ? [was, is] : [fieldsUnlike(was, is), fieldsUnlike(is, was)];
    this.whole = seen.whole && translate(seen.whole);
    const terms = [CHANCE, REWARD].filter((term) => this.after(term) !== undefined);
    this.changed = [...Object.keys({ ...this.is, ...this.was }).filter(isShared), ...terms];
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
      if (at.whole) return own(at.whole, field);
      if (Object.hasOwn(at.is, field) || Object.hasOwn(at.was, field)) return own(at.is, field);
    }
  }

  /** A field's value before its move. */
  before(field: string): string | undefined {
    if (field === CHANCE || field === REWARD) return undefined;
    return Object.hasOwn(this.is, field) || Object.hasOwn(this.was, field) ? own(this.was, field) : this.after(field);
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
    if (this.whole) return new Map(Object.entries(this.whole));
    const fields = (this.parent as PlayedState).fields();
    for (const field of Object.keys(this.was)) if (!Object.hasOwn(this.is, field)) fields.delete(field);
    for (const [field, text] of Object.entries(this.is)) fields.set(field, text);
    return fields;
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

  /** The name of a move that a state offers. Undefined if it was not played there, and its label has had several. */
  nameAt(state: PlayedState, label: string): string | undefined {
    return state.next.get(label)?.labelName ?? (this.names.has(label) ? this.names.get(label) : label);
  }

  private add(transcript: Transcript): void {
    const origin = lineFrom(transcript);
    const linked: PlayedState[] = [];
    for (const seen of transcript.states) {
      const parent = seen.move && linked[seen.move.from];
      const [siblings, key] = [parent?.next ?? this.starts, seen.move?.label ?? lineId(origin)];
      const state = siblings.get(key) ?? new PlayedState(seen, origin, parent, this.reading);
      if (!siblings.has(key)) this.states.push(state);
      siblings.set(key, state);
      // A transcript that tried more has struck out more.
      if (seen.offered) state.offered = state.offered?.filter((label) => seen.offered?.includes(label)) ?? seen.offered;
      state.bounds ??= seen.bounds;
      state.refusedValues.push(...(seen.refusedValues ?? []));
      state.hasFault ||= seen.hasFault ?? false;
      linked.push(state);
    }
  }
}
