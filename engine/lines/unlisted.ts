import { CheckedRules } from "../play/checked-rules.js";
import { readExcused } from "../play/excused.js";
import type { Game } from "../play/game.js";
import type { Line } from "../play/line.js";
import { type Listing, lists } from "../play/listing.js";
import { FAILED } from "../play/results.js";
import { chosen, chosenLabel, valueIn } from "../rules/choice-values.js";
import { pick, seededRandom } from "../rules/generator.js";
import { inPlaceOf } from "../rules/in-place.js";
import { isObject } from "../util/data.js";
import { defaultLabel, parsedJson } from "../util/values.js";

export interface UnlistedMove {
  label: string;
  action: unknown;
}

const MOST_KEPT = 2000;
const [SURVEY_STEPS, LONGEST_SURVEY_LINE] = [600, 100];

const ofGame = new WeakMap<Game, MetMoves>();

/** The moves that were listed anywhere so far, to be tried where they are not. */
export class MetMoves {
  private readonly byLabel = new Map<string, unknown>();
  private readonly labels: string[] = [];
  private turn = 0;
  private hasSurveyed = false;

  private constructor(private readonly game: Game) {}

  static of(game: Game): MetMoves {
    const met = ofGame.get(game) ?? new MetMoves(game);
    ofGame.set(game, met);
    return met;
  }

  note({ labels, actions }: Listing): void {
    const { rules } = this.game;
    // Only the actions say whether the labels of `alphabet` can be played as they are.
    const isFirst = this.labels.length === 0 && typeof actions[0] === "string" && !rules.label;
    for (const label of isFirst ? (rules.alphabet ?? []) : [])
      if (!this.game.choiceNames.has(label)) this.keep(label, label);
    for (const [at, action] of actions.entries()) {
      const label = this.game.labels.names[labels[at]];
      if (!this.byLabel.has(label)) this.keep(label, this.detached(action, label));
    }
  }

  /** Some moves that a state does not list: values just out of range, moves of the state before, and others in turn. */
  unlistedAt(state: unknown, listing: Listing, earlier: readonly unknown[], count: number): UnlistedMove[] {
    const { labels, byLabel } = this;
    const moves = new Map<string, unknown>();
    const add = (action: unknown, most: number): void => {
      const label = action === undefined || moves.size >= most ? undefined : this.labelAt(state, action);
      if (label !== undefined && !lists(listing, label, this.game.labels)) moves.set(label, action);
    };
    for (const action of earlier) add(action, Math.ceil(count / 2));
    for (let left = Math.min(labels.length, 4 * count); left > 0 && moves.size < count; left--)
      add(byLabel.get(labels[this.turn++ % labels.length]), count);
    const beyond = listing.choices?.flatMap((values) => values.beyond()) ?? [];
    for (const at of beyond.keys()) add(beyond[(this.turn + at) % beyond.length], 2 * count);
    this.turn++;
    return [...moves].map(([label, action]) => ({ label, action }));
  }

  /** The action that a label stands for at a state which does not list it, if that can be told. */
  find(state: unknown, label: string, earlier: readonly unknown[]): unknown {
    const lookUp = (): unknown => {
      const name = [...this.game.choiceNames].find((name) => valueIn(name, label) !== undefined);
      if (name !== undefined) return chosen(name, valueIn(name, label));
      return [...earlier, ...this.byLabel.values()].find(
        (action) => action !== undefined && this.labelAt(state, action) === label,
      );
    };
    if (lookUp() === undefined) this.survey();
    const found = lookUp();
    if (found !== undefined || this.game.rules.label) return found;
    const hasStrings = [...this.byLabel.values()].some((action) => typeof action === "string");
    return hasStrings ? label : parsedJson(label);
  }

  private keep(label: string, action: unknown): void {
    if (this.labels.length >= MOST_KEPT) this.byLabel.delete(this.labels.shift() as string);
    this.labels.push(label);
    this.byLabel.set(label, action);
  }

  /** An action of a game that changes itself may point into that game, so only its data can go to another. */
  private detached(action: unknown, label: string): unknown {
    if (!inPlaceOf(this.game.rules) || (!isObject(action) && typeof action !== "function")) return action;
    const { name } = action as { name: string };
    return chosenLabel(action) === undefined ? parsedJson(defaultLabel(action)) : chosen(name, valueIn(name, label));
  }

  /** A `label` may go by the state, and may fail on a move that is not listed there. */
  private labelAt(state: unknown, action: unknown): string | undefined {
    const { rules } = this.game;
    const label =
      chosenLabel(action) ?? (rules.label ? readExcused(() => rules.label?.(action, state)) : defaultLabel(action));
    return typeof label === "string" ? label : undefined;
  }

  /** A line that is replayed alone has met few moves, so this plays some others. */
  private survey(): void {
    const { game, hasSurveyed } = this;
    this.hasSurveyed = true;
    const roll = seededRandom(0);
    let line: Line = { labels: [] };
    const checked = new CheckedRules(game, { line: () => line });
    let state: unknown = FAILED;
    for (let step = 0; !hasSurveyed && step < SURVEY_STEPS; step++) {
      if (state === FAILED || line.labels.length >= LONGEST_SURVEY_LINE) {
        line = { ...game.originFor(step), labels: [] };
        state = checked.start(line);
      }
      const listing = state !== FAILED && checked.outcome(state) === undefined ? checked.list(state) : undefined;
      if (listing) this.note(listing);
      const label = listing && game.labels.names[pick(listing.labels, roll)];
      state = label === undefined ? FAILED : checked.follow(state, label, listing, inPlaceOf(game.rules));
      line.labels.push(label ?? "");
    }
  }
}
