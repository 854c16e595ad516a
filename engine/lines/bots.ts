import { type Line, lineFrom } from "../play/line.js";
import { describeError } from "../play/violation.js";
import { Halt } from "../rules/misbehaviour.js";
import { withOwnLuck } from "../rules/randomness.js";
import { RulegateError } from "../util/errors.js";
import { clipped, counted, listed } from "../util/text.js";
import { canonicalText, defaultLabel } from "../util/values.js";
import { following, isChance, randomly } from "./choosers.js";
import type { Choices, Chooser, Walker } from "./walker.js";

// A bot is no part of the rules. What goes wrong in one is an error, and no violation.

function botError(name: string, { labels }: Line, problem: string): RulegateError {
  const place = labels.length === 0 ? "at the start" : `after ${counted(labels.length, "step")} (… ${labels.at(-1)})`;
  return new RulegateError(`The bot "${name}", ${place}, ${problem}`);
}

function meddlingError(name: string): RulegateError {
  return new RulegateError(
    `The bot "${name}" changes the game that it is given, if only by drawing from the game's own generator. ` +
      "Let it draw from Math.random and try moves on a copy, or give a `mutable` engine a `clone`.",
  );
}

/** The place of a bot's answer among the choices: it is one of the actions, or has the label of one. */
function placeOf(walker: Walker, choices: Choices, answer: unknown): number {
  const at = choices.actions.slice(0, choices.count).indexOf(answer);
  if (at >= 0 || answer === undefined || answer === null || answer instanceof Promise) return at;
  const { label = defaultLabel } = walker.game.rules;
  return walker.namesOf(choices).indexOf(typeof answer === "string" ? answer : label(answer, walker.state));
}

/** Lets a bot choose, but for chance's moves. It draws from `roll`. `onPick` is as for `randomly`. */
export function byBot(name: string, roll: () => number, onPick?: (weights: number[], at: number) => void): Chooser {
  return (walker) => {
    const choices = walker.choices();
    if (choices.count === 0 || isChance(choices)) return randomly(roll, undefined, onPick)(walker);
    const labels = walker.namesOf(choices);
    const ask = (): number => {
      let answer: unknown;
      try {
        const actions = choices.actions.slice(0, choices.count);
        answer = withOwnLuck(roll, () => walker.game.rules.bots?.[name](walker.state, actions));
        const at = placeOf(walker, choices, answer);
        if (at >= 0) return at;
      } catch (error) {
        if (error instanceof Halt) throw error;
        if (answer === undefined) throw botError(name, walker.line, `threw ${describeError(error)}`);
      }
      const text = answer instanceof Promise ? "a promise" : clipped(canonicalText(answer), 100);
      throw botError(name, walker.line, `answered ${text}, which is none of its actions: ${listed(labels)}.`);
    };
    walker.checked.enter(`bots.${name}`);
    const at = ask();
    if (!walker.isAsItWas()) throw meddlingError(name);
    onPick?.(
      labels.map((_, place) => Number(place === at)),
      at,
    );
    return labels[at];
  };
}

/** Only labels are stored, so a bot's line must end at `print` without the bot too. The walker has just replayed it. */
export function demandSameEnd(walker: Walker, name: string, line: Line, print: string): void {
  const replayed = walker.print;
  if (replayed === print) return;
  walker.finish(following(line.labels), lineFrom(line));
  // If two replays differ as well, the fault is in the rules, and their audit will name it.
  if (walker.print !== replayed) return;
  throw meddlingError(name);
}
