import { types } from "node:util";
import { isObject, mapRecord } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { defaultLabel } from "../util/values.js";
import { isChoice } from "./choice.js";
import { ChoiceValues, choicesAmong, chosenLabel, findChosen } from "./choice-values.js";
import { IN_PLACE, type MutableRules, opaqueStates } from "./in-place.js";
import { liftObservers } from "./lift.js";
import { Misbehaviour, refusal } from "./misbehaviour.js";
import { randomness } from "./randomness.js";
import { ILLEGAL, type Illegal, type Observers, type Rules } from "./rules.js";
import { settled } from "./settling.js";
import { validateParts } from "./validate.js";

export interface MutableEngine<Game extends object, Action> extends Observers<NoInfer<Game>, NoInfer<Action>> {
  /** It may be async, as may `play`. Each is then run until the engine has settled at its next prompt. */
  create: Rules<Game | PromiseLike<Game>, never>["initial"];
  actions(game: Game): readonly Action[];
  /** Changes the game. It may return ILLEGAL to refuse; any other result is ignored. */
  play(game: Game, action: Action): unknown;
  /** A copy that shares nothing which `play` changes. Without it, a game is rebuilt by replaying its line. */
  clone?(game: Game): NoInfer<Game>;
  /** A new game from this one's save, or undefined where it cannot be saved. */
  reload?(game: Game): NoInfer<Game> | undefined | PromiseLike<NoInfer<Game> | undefined>;
  /** Takes the last move back. It may return ILLEGAL where that is not allowed; any other result is ignored. */
  undo?(game: Game): unknown;
}

/** A move as it can be made on any copy of a game, with where the generator stood. */
interface PlayedMove<Action> {
  action: Action;
  label: string | undefined;
  draws: number;
  previous: PlayedMove<Action> | undefined;
}

/** What a game was created with. */
interface Creation {
  start: [unknown?];
  draws: number;
}

function distinct<Game>(copy: Game, game: Game, call: string): Game {
  if (!isObject(copy)) throw new Misbehaviour("bad-result", `\`${call}\` did not return a game object`);
  if (copy === game) throw new Misbehaviour("bad-result", `\`${call}\` returned the same game again, not a new one`);
  return copy;
}

/** Adapts an engine that changes itself. */
export function mutable<Game extends object, Action>(engine: MutableEngine<Game, Action>): Rules<Game, Action> {
  validateParts(engine, "mutable(…)", ["create", "actions", "play"], ["clone"]);
  if (engine.clone !== undefined && typeof engine.clone !== "function") {
    throw new RulegateError("mutable(…).clone must be a function.");
  }
  const isAsync = [engine.create, engine.play].some(
    (part) => types.isAsyncFunction(part) && !types.isGeneratorFunction(part),
  );
  const lastSteps = new WeakMap<Game, PlayedMove<Action>>();
  const origins = new WeakMap<Game, Creation>();
  const create = ({ start, draws }: Creation = { start: [], draws: 0 }): Game => {
    randomness.position = draws;
    // An engine may use its start up, as it does a deck.
    return settled("create", isAsync, () =>
      engine.create(...(start.length > 0 ? structuredClone(start) : start)),
    ) as Game;
  };
  const labelOf = (action: Action, game: Game): string =>
    chosenLabel(action) ?? engine.label?.(action, game) ?? defaultLabel(action);
  const actionOn = (game: Game, label: string): Action | undefined => {
    const actions = engine.actions(game);
    const plain = actions.find((action) => !isChoice(action) && labelOf(action, game) === label);
    return plain ?? (findChosen(choicesAmong(actions), label) as Action | undefined);
  };

  // An action that is an object may point into the game that listed it, so the copy must list its own.
  const playOn = (copy: Game, { action, label, draws }: PlayedMove<Action>): unknown => {
    randomness.position = draws;
    const own = label === undefined ? action : actionOn(copy, label);
    if (label !== undefined && own === undefined) {
      throw new Misbehaviour("nondeterminism", `a copy of the game does not list the action ${label}`);
    }
    randomness.position = draws;
    return settled("play", isAsync, () => engine.play(copy, own as Action));
  };

  const copyOf = (game: Game): Game => {
    if (engine.clone) return distinct(engine.clone(game), game, "clone");
    const line: PlayedMove<Action>[] = [];
    for (let step = lastSteps.get(game); step; step = step.previous) line.push(step);
    const copy = distinct(create(origins.get(game)), game, "create");
    for (const step of line.reverse()) {
      if (playOn(copy, step) !== ILLEGAL) continue;
      const name = step.label ?? labelOf(step.action, copy);
      throw new Misbehaviour("nondeterminism", `a copy of the game refuses ${name}, which was legal before`);
    }
    return copy;
  };

  const advance = (game: Game, action: Action, isInPlace: boolean): Game | Illegal => {
    const draws = randomness.position;
    const label = isObject(action) || typeof action === "function" ? labelOf(action, game) : undefined;
    const step = { action, label, draws, previous: lastSteps.get(game) };
    const next = isInPlace ? game : copyOf(game);
    const result = playOn(next, isInPlace ? { ...step, label: undefined } : step);
    if (types.isGeneratorObject(result))
      throw new Misbehaviour("bad-result", "`play` returned a generator, whose code never runs");
    if (result === ILLEGAL) {
      refusal.game = next;
      return ILLEGAL;
    }
    if (engine.clone) return next;
    lastSteps.set(next, step);
    origins.set(next, origins.get(game) as Creation);
    opaqueStates.add(next);
    return next;
  };

  // On a copy, a bot may try moves out, and draw from the game's own generator.
  const onCopy =
    (bot: (game: Game, actions: readonly Action[]) => Action) =>
    (game: Game, actions: readonly Action[]): Action => {
      const copy = copyOf(game);
      const originals = new Map(actions.map((action) => [labelOf(action, game), action]));
      const own = engine
        .actions(copy)
        .flatMap((action) => (isChoice(action) ? (new ChoiceValues(action).listed() as Action[]) : [action]))
        .filter((action) => originals.has(labelOf(action, copy)));
      const labels = own.map((action) => labelOf(action, copy));
      const chosen = bot(copy, [...own]);
      return originals.get(labels[own.indexOf(chosen)]) ?? chosen;
    };

  const rules: MutableRules<Game, Action> = {
    // Unlike a spread, this keeps the methods of an engine that is a class instance.
    ...liftObservers(engine, (game: Game) => game),
    view: engine.view?.bind(engine),
    ...(engine.clone && { bots: mapRecord(engine.bots, onCopy) }),
    initial: (...start) => {
      const origin = { start, draws: randomness.position };
      const game = create(origin);
      if (engine.clone || !isObject(game)) return game;
      opaqueStates.add(game);
      origins.set(game, origin);
      return game;
    },
    actions: (game) => engine.actions(game),
    apply: (game, action) => advance(game, action, false),
    // These two are given only games that are played in place, and never copied.
    reload:
      engine.reload &&
      ((game) => {
        const loaded = settled("reload", isAsync, () => engine.reload?.(game)) ?? undefined;
        return loaded && distinct(loaded as Game, game, "reload");
      }),
    undo: engine.undo && ((game) => (settled("undo", isAsync, () => engine.undo?.(game)) === ILLEGAL ? ILLEGAL : game)),
  };
  rules[IN_PLACE] = {
    replaces: rules.apply,
    clone: engine.clone?.bind(engine),
    apply: (game, action) => advance(game, action, true),
  };
  return rules;
}
