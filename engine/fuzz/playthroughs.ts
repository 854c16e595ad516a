import * as fc from "fast-check";
import { followingLoosely, type Prefer, randomly, tryingAll, upTo } from "../lines/choosers.js";
import { shorterLines } from "../lines/shrink.js";
import { type Chooser, Walker } from "../lines/walker.js";
import { DEFAULT_TIMEOUT_SECONDS, optionShape, preferSchema } from "../measure/options.js";
import { violationsAmong } from "../play/faults.js";
import { Game } from "../play/game.js";
import { connect } from "../rules/external/external.js";
import type { Rules } from "../rules/rules.js";
import { unseeded } from "../rules/seeded.js";
import { validateRules } from "../rules/validate.js";
import { RulegateError } from "../util/errors.js";
import { exactly, validate } from "../util/schema.js";

/** A legal line from the start. There is one more state than there are steps. */
export interface Playthrough<State, Action> {
  labels: string[];
  actions: Action[];
  states: State[];
  outcome: string | undefined;
}

export interface LineOptions<State, Action> {
  /** Lines run to the game's end or to this many steps. Default: 100. */
  maxDepth?: number;
  /** How likely a player is to choose an action. Chance goes by its own weights. */
  prefer?(state: State, action: Action): number;
  random?: { seed: number };
}

const optionsSchema = exactly({
  maxDepth: optionShape.maxDepth,
  prefer: preferSchema,
  random: optionShape.random,
});

/** A fast-check arbitrary of legal playthroughs, which shrink to shorter legal ones. */
export function playthroughs<State, Action>(
  rules: Rules<State, Action>,
  options: LineOptions<NoInfer<State>, NoInfer<Action>> = {},
): fc.Arbitrary<Playthrough<State, Action>> {
  validateRules(rules as unknown);
  validate(optionsSchema, options as unknown, "options");
  const { maxDepth = 100, prefer, random } = options;
  connect(rules, DEFAULT_TIMEOUT_SECONDS, random);
  const game = new Game(rules, { random });
  const walker = new Walker(game, { promises: {} });

  const record = (choose: Chooser): Playthrough<State, Action> =>
    game.run(() => {
      const actions: Action[] = [];
      const states: State[] = [];
      const found = game.faults.during(() => {
        for (const step of walker.walk(choose)) {
          if (step) actions.push(step.action as Action);
          states.push(unseeded(walker.state) as State);
        }
      });
      const fault = violationsAmong(found).find(({ kind }) => kind === "misbehaviour");
      if (fault)
        throw new RulegateError(`The rules misbehaved: ${fault.message}. Line: ${JSON.stringify(fault.trace)}`);
      const { labels } = walker.line;
      const played = { labels, actions, states, outcome: walker.outcome };
      return Object.defineProperty(played, fc.toStringMethod, { value: () => JSON.stringify(labels) });
    });
  type Played = Playthrough<State, Action>;
  // It shrinks by leaving steps out, and plays what is still legal of the rest.
  return new (class extends fc.Arbitrary<Played> {
    generate(random: fc.Random): fc.Value<Played> {
      const choose = randomly(() => random.nextDouble(), prefer as Prefer | undefined);
      return new fc.Value(record(upTo(maxDepth, tryingAll(choose))), undefined);
    }

    canShrinkWithoutContext(value: unknown): value is Played {
      return Array.isArray((value as Played | undefined)?.labels);
    }

    shrink({ labels }: Played): fc.Stream<fc.Value<Played>> {
      return new fc.Stream(shorterLines(labels)).map(
        (shorter) => new fc.Value(record(followingLoosely(shorter)), undefined),
      );
    }
  })();
}
