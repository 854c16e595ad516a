import { fileURLToPath } from "node:url";
import { external, type Rules } from "rulegate";
import { deckSize, domainsOf } from "../deck.js";
import { ashdeck, readSpec } from "../index.js";

interface View {
  turn: number;
  energy: number;
  playerHp: number;
  enemyHp: number;
  block: number;
  hand: string[];
  dealt: number;
  won: boolean;
  cardCount: number;
}

/** Ashdeck played by engine.py, with the checks of the TypeScript one. Python must find rulegate.py on its path. */
export function pythonAshdeck(): Rules<unknown, string> {
  const spec = readSpec(new URL("../spec.json", import.meta.url));
  const { never = {}, alphabet, covers, metrics } = ashdeck(spec);
  // These read only fields that the view has too.
  const onView = { never, covers, metrics } as unknown as Pick<Rules<View, string>, "never" | "covers" | "metrics">;
  return external<View>({
    command: ["python3", fileURLToPath(new URL("engine.py", import.meta.url))],
    ...onView,
    never: { ...onView.never, "cardCount!=deckSize": ({ cardCount }) => cardCount !== deckSize(spec) },
    alphabet,
    domains: domainsOf(spec),
  });
}
