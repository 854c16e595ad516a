import type { OfferedMove, OfferedState, SeenState } from "../../lines/offer.js";
import { type Line, originOf } from "../../play/line.js";
import type { Fields } from "../../util/fields.js";
import { effectsOf } from "./effects.js";
import { noteOf, type PatchNote } from "./note.js";

/** The view, with all else that a move decides as further fields. */
function resultOf({ fields, outcome = "ongoing", weight, reward }: SeenState & Partial<OfferedMove>): Fields {
  const terms = Object.entries({ "(chance)": weight, "(reward)": reward }).filter(
    ([, term]) => typeof term === "number",
  );
  return { ...fields, "(outcome)": outcome, ...Object.fromEntries(terms.map(([name, term]) => [name, String(term)])) };
}

export function moveName(label: string, { items }: Pick<OfferedMove, "items">): string {
  return items.length > 0 ? items.join(" + ") : label;
}

/** What a move does, as a note of this kind. */
export function exampleOf(
  kind: "allowed" | "example",
  line: Line,
  label: string,
  state: SeenState,
  move: OfferedMove,
): PatchNote {
  const effects = effectsOf(
    state.fields,
    resultOf(state),
    resultOf({ ...move, weight: null, reward: move.reward || null }),
  );
  return noteOf(kind, moveName(label, move), effects, { ...originOf(line), trace: [...line.labels, label] });
}

/** What differs in the moves of a state. If the state itself does, that follows from an earlier step, and is no news. */
export function notesAt(line: Line, old: OfferedState, now: OfferedState): PatchNote[] {
  const at = (...labels: string[]): Pick<PatchNote, "trace"> => ({
    ...originOf(line),
    trace: [...line.labels, ...labels],
  });
  const isSame = old.print === now.print && old.outcome === now.outcome;
  if (!isSame)
    return line.labels.length > 0 ? [] : [noteOf("start", "", effectsOf({}, resultOf(old), resultOf(now)), at())];
  if (old.player !== now.player) {
    const effect = { field: "(next player)", before: old.player ?? "none", after: now.player ?? "none" };
    return [noteOf(line.labels.length > 0 ? "effect" : "start", line.labels.at(-1) ?? "", [effect], at())];
  }
  const gone = [...old.moves].filter(([label]) => !now.moves.has(label));
  const notes = [...now.moves].flatMap(([label, move]): PatchNote[] => {
    const was = old.moves.get(label);
    if (!was) {
      const twin = gone.findIndex(([, other]) => other.print === move.print && other.reward === move.reward);
      if (twin < 0) return [exampleOf("allowed", line, label, now, move)];
      const [[oldLabel]] = gone.splice(twin, 1);
      return [noteOf("renamed", oldLabel, [{ field: "(label)", before: oldLabel, after: label }], at(label))];
    }
    const effects =
      was.print === move.print
        ? effectsOf({}, resultOf({ ...was, fields: {} }), resultOf({ ...move, fields: {} }))
        : effectsOf(now.fields, resultOf(was), resultOf(move));
    return effects.length > 0 ? [noteOf("effect", moveName(label, move), effects, at(label))] : [];
  });
  // A move that fails a check is reported as that.
  for (const [label, move] of now.hasFault ? [] : gone) notes.push(noteOf("refused", moveName(label, move), [], at()));
  if (notes.length === 0 || old.draws === now.draws || old.draws === undefined || now.draws === undefined) return notes;
  return [noteOf("luck", "", [{ field: "(draws)", before: String(old.draws), after: String(now.draws) }], at())];
}
