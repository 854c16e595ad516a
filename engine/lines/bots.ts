import { type Line, lineFrom } from "../play/line.js";
import { describeError } from "../play/violation.js";
import type { Chosen } from "../rules/choice.js";
import { chosenLabel, findChosen } from "../rules/choice-values.js";
import { Halt } from "../rules/misbehaviour.js";
import { withOwnLuck } from "../rules/randomness.js";
import { RulegateError } from "../util/errors.js";
import { clipped, listed, placeOf } from "../util/text.js";
import { canonicalText, defaultLabel } from "../util/values.js";
import { following, isChance, type OnPick, randomly } from "./choosers.js";
import type { Choices, Chooser, Walker } from "./walker.js";

// A bot is no part of the rules. What goes wrong in one is an error, and no violation.

function botError(name: string, { labels }: Line, problem: string): RulegateError {
  const place = placeOf(labels) + (labels.length > 0 ? ` (… ${labels.at(-1)})` : "");
  return new RulegateError(`The bot "${name}", ${place}, ${problem}`);
}

function meddlingError(name: string): RulegateError {
  return new RulegateError(
    `The bot "${name}" changes the game that it is given, if only by drawing from the game's own generator. ` +
      "Let it draw from Math.random and try moves on a copy, or give a `mutable` engine a `clone`.",
  );
}

/** The label of a bot's answer: one of the actions, the label of one, or a value of a choice. */
function labelOf(walker: Walker, choices: Choices, answer: unknown): string | undefined {
  const labels = walker.namesOf(choices);
  const at = choices.actions.slice(0, choices.count).indexOf(answer);
  if (at >= 0 || answer === undefined || answer === null || answer instanceof Promise) return labels[at];
  const { name, value } = answer as Chosen;
  const spelt = typeof answer === "string" ? answer : `${name} ${canonicalText(value)}`;
  const ofChoice = chosenLabel(findChosen(walker.listedChoices, spelt));
  if (ofChoice !== undefined) return walker.refused.has(ofChoice) ? undefined : ofChoice;
  const { label = defaultLabel } = walker.game.rules;
  return labels[labels.indexOf(typeof answer === "string" ? answer : label(answer, walker.state))];
}

/** Lets a bot choose, but for chance's moves. It draws from `roll`. */
export function byBot(name: string, roll: () => number, onPick?: OnPick): Chooser {
  return (walker) => {
    const choices = walker.choices();
    if (choices.count === 0 || isChance(choices)) return randomly(roll, undefined, onPick)(walker);
    const labels = walker.namesOf(choices);
    const ask = (): string => {
      let answer: unknown;
      try {
        const actions = choices.actions.slice(0, choices.count);
        answer = withOwnLuck(roll, () => walker.game.rules.bots?.[name](walker.state, actions));
        const label = labelOf(walker, choices, answer);
        if (label !== undefined) return label;
      } catch (error) {
        if (error instanceof Halt) throw error;
        if (answer === undefined) throw botError(name, walker.line, `threw ${describeError(error)}`);
      }
      const text = answer instanceof Promise ? "a promise" : clipped(canonicalText(answer), 100);
      throw botError(name, walker.line, `answered ${text}, which is none of its actions: ${listed(labels)}.`);
    };
    walker.checked.enter(`bots.${name}`);
    const label = ask();
    const at = Math.max(0, labels.indexOf(label));
    if (!walker.isAsItWas()) throw meddlingError(name);
    onPick?.(
      labels.map((_, place) => Number(place === at)),
      at,
    );
    return label;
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
