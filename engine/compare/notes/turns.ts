// Notes on how games end and who is next, where the versions had parted before. Either is most likely to follow from the
// fields that differ. But if no move ever changes those, as with a constant of the start, an edit is as likely.

import { OUTCOME, PLAYER } from "../../lines/transcript.js";
import { type Draft, gathered } from "./draft.js";
import { noteOf } from "./note.js";
import type { Comparison } from "./steps.js";

const WORDS = { [OUTCOME]: "how games end", [PLAYER]: "who is next" };

export function turnDrafts(
  { old, now, pairs }: Comparison,
  direct: readonly Draft[],
): { drafts: Draft[]; consequences: string[] } {
  const moved = new Set<string>();
  for (const { changed } of old.states.concat(now.states)) for (const field of changed) moved.add(field);
  const told = new Set(
    direct.flatMap(({ kind, effects }) => (kind === "effect" ? effects.map(({ field }) => field) : [])),
  );
  const drafts: Draft[] = [];
  const consequences = new Set<string>();
  for (const pair of pairs) {
    const { parent, differing } = pair;
    const field = [OUTCOME, PLAYER].find((one) => differing.includes(one));
    if (!field || !parent || parent.isSame || parent.differing.includes(field) || told.has(field)) continue;
    const isAlone = differing.every((other) => other === field || other === PLAYER || !moved.has(other));
    const effects = [{ field, before: pair.old.after(field), after: pair.now.after(field) }];
    if (isAlone && !pair.isShifted)
      drafts.push(noteOf("effect", pair.now.name, effects, { at: pair.now, steps: [], isInferred: true }));
    else consequences.add(WORDS[field]);
  }
  return { drafts: gathered(drafts), consequences: [...consequences] };
}
