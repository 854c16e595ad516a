import { hashText } from "../hash/hash.js";
import { refusal } from "../rules/misbehaviour.js";
import { viewOf } from "../rules/rules.js";
import { Seeded, unseeded } from "../rules/seeded.js";
import { namesIn, without } from "../util/data.js";
import { type Fields, fieldsOf } from "../util/fields.js";
import { listed } from "../util/text.js";
import { readExcused } from "./excused.js";
import type { Game } from "./game.js";
import { type Fault, misbehaviour } from "./violation.js";

/** All that play shows of a state, by field. One that is half changed may fail to show it. */
function shownOf({ rules }: Game, state: unknown): Fields {
  const part = (name: string, read: (() => unknown) | undefined): Fields =>
    read ? { [name]: readExcused(() => hashText(read() ?? null)) ?? "" } : {};
  return {
    ...(readExcused(() => fieldsOf(viewOf(rules, state))) ?? {}),
    ...part("the player", rules.player && (() => rules.player?.(state))),
    ...part("the outcome", rules.outcome && (() => rules.outcome?.(state))),
    ...part("the key", rules.key && (() => rules.key?.(state))),
  };
}

function printOf({ rules }: Game, state: unknown): string | undefined {
  return readExcused(() =>
    hashText([viewOf(rules, state), rules.key?.(state), rules.player?.(state), rules.outcome?.(state)]),
  );
}

/** The fault of a move from `state` that was just refused, if it changed the copy that it was made on. */
export function refusalFault(game: Game, state: unknown, label: string): Fault | undefined {
  const { game: copy, changed: told } = refusal;
  const after = state instanceof Seeded ? new Seeded(copy, state.draws, state.luck) : copy;
  if (!told && (copy === undefined || copy === unseeded(state) || printOf(game, after) === printOf(game, state)))
    return undefined;
  const [was, is] = told ? [{}, {}] : [shownOf(game, state), shownOf(game, after)];
  const changed = told ?? namesIn(was, is).filter((name) => was[name] !== is[name]);
  // The key changes with most fields, and says nothing that they do not.
  const names = changed.length > 1 ? without(changed, ["the key"]) : changed;
  const shown =
    listed(
      names.map((name) => (name.startsWith("the ") ? name : `\`${name}\``)),
      4,
    ) || "the game";
  return misbehaviour("refusal-changes", `\`${label}\` was refused, yet it changed ${shown}`, { label });
}
