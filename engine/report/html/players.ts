import type { Baseline } from "../../baseline/baseline.js";
import { parentOf } from "../../hash/shape.js";
import { namesIn, own } from "../../util/data.js";
import { chanceText } from "../../util/text.js";
import { type Content, compared, dataTable, html, note } from "./markup.js";

// The parts of a scenario that tell what its players are offered and sent.

export function choicesPart(sides: readonly Baseline[]): Content {
  const rows = namesIn(...sides.map(({ choices = {} }) => choices)).flatMap((name) =>
    namesIn(...sides.map(({ choices }) => own(choices, name) ?? {})).map((bound) => [
      `${name}: ${bound}`,
      compared(sides, ({ choices }) => own(own(choices, name), bound)),
    ]),
  );
  return (
    rows.length > 0 && [
      html`<h4>Large choices</h4>`,
      note(
        "The search plays only their edges and a few values between. These are their bounds where each is first offered.",
      ),
      dataTable("Large choices", ["Choice", "Bound"], rows, "words"),
    ]
  );
}

export function sightsPart(sides: readonly Baseline[]): Content {
  const seen = sides.flatMap(({ seenBy }) => seenBy?.search ?? []);
  const players = namesIn(...seen.map(({ players }) => players));
  const countOf = (side: (typeof seen)[number] | undefined, player: string, path: string): number =>
    own(own(side?.players, player), path)?.count ?? 0;
  // A part that comes and goes with what holds it says nothing of its own, and the items of a list are not counted by move.
  const isOfNote = (path: string): boolean =>
    path !== "" &&
    !/\[\]|\.\*/.test(path) &&
    (parentOf(path) === "" ||
      seen.some((side) =>
        players.some((player) => countOf(side, player, path) !== countOf(side, player, parentOf(path))),
      ));
  const rows = namesIn(...seen.flatMap((side) => Object.values(side.players)))
    .filter(isOfNote)
    .map((path) => [
      path,
      ...players.map((player) =>
        compared(
          sides,
          ({ seenBy }) => seenBy && chanceText(countOf(seenBy.search, player, path) / seenBy.search.moves),
        ),
      ),
    ]);
  return (
    rows.length > 0 && [
      html`<h4>What each player sees</h4>`,
      note("After what share of the search’s moves each field is sent."),
      dataTable("What each player sees", ["Field", ...players], rows),
    ]
  );
}
