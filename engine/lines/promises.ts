// The three things that rules may promise, each checked by a twin of the game that is being played.

import type { Player } from "../play/checked-calls.js";
import { readExcused } from "../play/excused.js";
import type { Game } from "../play/game.js";
import { actionIn, type Listing } from "../play/listing.js";
import { demand, FAILED, isState } from "../play/results.js";
import { inPlaceOf } from "../rules/in-place.js";
import { refusal } from "../rules/misbehaviour.js";
import { ILLEGAL } from "../rules/rules.js";
import { Seeded } from "../rules/seeded.js";
import { type Stop, Twin } from "./twin.js";
import { MetMoves, type UnlistedMove } from "./unlisted.js";

class ReloadedTwin extends Twin {
  protected override disturb(real: Stop): void {
    const { checked, game, own } = this;
    this.lead = "after a reload,";
    const loaded = checked.call("reload", () => {
      const state = game.rules.reload?.(own?.state);
      demand(state === undefined || isState(state), "reload", state, "a game or undefined");
      return state;
    });
    if (loaded === undefined || loaded === ILLEGAL) return;
    this.wasTested = true;
    this.standOn(loaded, real);
    // After a known loss, the game that was saved is still whole.
    this.own ??= own;
  }
}

class UndoneTwin extends Twin {
  protected override advance(real: Stop, before: Stop): void {
    const { checked, game } = this;
    const label = this.line.labels.at(-1) as string;
    const from = this.own?.state;
    super.advance(real, before);
    const { own } = this;
    if (!own || (this.excused.has(label) && inPlaceOf(game.rules))) return;
    this.lead = `after \`${label}\` and undo,`;
    const undone = checked.call("undo", () => {
      const state = game.rules.undo?.(own.state);
      demand(isState(state), "undo", state, "the state before the move, or ILLEGAL");
      return state;
    });
    if (undone === ILLEGAL) return;
    this.wasTested = true;
    // The seeded generator is rulegate's, so no engine can take its draws back.
    this.standOn(
      undone instanceof Seeded && from instanceof Seeded ? new Seeded(undone.state, from.draws, from.luck) : undone,
      before,
      { isEarlier: true },
    );
    this.lead = `after \`${label}\`, undo and \`${label}\` again,`;
    if (this.own) super.advance(real, before);
  }
}

export class RefusingTwin extends Twin {
  /** How many unlisted moves it tries at each state. */
  tries = 3;
  /** The move that it has just made, and the others that it could have. Stale moves are the likeliest to get through. */
  private earlier: unknown[] = [];
  private real: Stop | undefined;

  /** Tries the move with this label at the latest state, which does not list it. */
  tryLabel(label: string): void {
    const { own, earlier } = this;
    const action = own && MetMoves.of(this.game).find(own.state, label, earlier);
    if (action !== undefined) this.tryMove({ label, action });
  }

  protected override advance(real: Stop, before: Stop): void {
    const { labels } = this.game;
    const listing = this.own?.shown.listing as Listing;
    this.earlier = [actionIn(listing, labels.idOf(this.line.labels.at(-1) as string), labels), ...listing.actions];
    super.advance(real, before);
  }

  protected override disturb(real: Stop): void {
    const { game, earlier } = this;
    const { state, shown } = this.own as Stop;
    const met = MetMoves.of(game);
    this.real = real;
    met.note(shown.listing);
    // Rules need not list a finished game's moves rightly, since play never asks for them.
    const isSilent = shown.outcome === undefined || readExcused(() => game.rules.actions(state).length) === 0;
    const stale = this.line.labels.length > 0 ? earlier : [];
    for (const move of isSilent ? met.unlistedAt(state, shown.listing, stale, this.tries) : []) this.tryMove(move);
  }

  private tryMove({ label, action }: UnlistedMove): void {
    const { checked, game, own, real } = this;
    const inPlace = inPlaceOf(game.rules);
    if (!own || !real || (this.excused.has(label) && inPlace)) return;
    this.lead = `\`${label}\` is not listed here, and in place of a refusal`;
    this.wasTested = true;
    const result = checked.apply(own.state, action, game.labels.idOf(label), inPlace ?? game.rules);
    // An engine in another process says itself what a refusal changed.
    const { changed } = refusal;
    this.lead = `\`${label}\` is not listed here and is refused, yet after it`;
    if (result === ILLEGAL && !changed) {
      this.standOn(own.state, real, { label });
      return;
    }
    const message = changed
      ? `${this.lead} \`${changed[0] ?? "view"}\` has changed`
      : `\`${label}\` is not listed here, yet it is accepted`;
    if (result !== FAILED) checked.report(this.fault(message, label));
    this.excused.add(label);
    if (inPlace) this.own = undefined;
  }
}

/** One for each promise that the rules make. */
export function twinsOf(game: Game, onFault: Player["onFault"]): Twin[] {
  const { reload, undo, refusesUnlisted } = game.rules;
  return [
    reload && new ReloadedTwin(game, "reload", "lossy-reload", "in a game that was reloaded on the way,", onFault),
    undo &&
      new UndoneTwin(game, "undo", "lossy-undo", "in a game whose moves were each undone and made again,", onFault),
    refusesUnlisted &&
      new RefusingTwin(
        game,
        "refusesUnlisted",
        "accepts-unlisted",
        "in a game that refused unlisted moves on the way,",
        onFault,
      ),
  ].filter((twin) => !!twin);
}
