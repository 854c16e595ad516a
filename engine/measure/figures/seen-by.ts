import * as z from "zod";
import { hex } from "../../hash/digest.js";
import { parentOf } from "../../hash/shape.js";
import { addSights, noSights, outermost, type Sight } from "../../play/sights.js";
import { groupBy, own, sortedRecord, without } from "../../util/data.js";
import { withoutIndexes } from "../../util/fields.js";
import { exactly, named } from "../../util/schema.js";
import { listed } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { drift, type Finding, finding, settingChange } from "../finding.js";
import { countSchema, namesSchema, type Played, printSchema, type Recorded, type Row } from "../parts.js";

const sightSchema = exactly({ count: countSchema, where: countSchema, keptAfter: namesSchema.optional() });

export const sightCountSchema = exactly({ play: printSchema, players: named(z.tuple([countSchema, countSchema])) });

export const shape = {
  /** Over the search and the samples. play/sights.ts says what each key holds. */
  seenBy: exactly({
    moves: countSchema,
    play: printSchema,
    sent: printSchema,
    words: namesSchema,
    players: named(named(sightSchema)),
  }).optional(),
};
type Figures = Recorded<typeof shape>;
type Seen = NonNullable<Figures["seenBy"]>;

/** Beyond so many, first words are names of squares or cards and not kinds of move, and all count as one. */
const MOST_WORDS = 40;
/** Where an object has had more keys than this, a new one is a new card and no new field. */
const MOST_FIELDS = 30;

export function measure({ game, graph, sampled }: Played): Figures {
  if (!game.rules.seenBy) return {};
  const all = noSights();
  for (const sights of [graph.total.states.sights, graph.total.moves.sights, sampled?.sights ?? noSights()])
    addSights(all, sights);
  const wordsOf = (words: Set<string>): string[] => (all.words.size > MOST_WORDS ? [""] : [...words].sort());
  const stored = ({ count, where, keptAfter }: Sight): z.infer<typeof sightSchema> => ({
    count,
    where: where >>> 0,
    ...(keptAfter.size > 0 && { keptAfter: wordsOf(keptAfter) }),
  });
  const players = [...all.players].map(
    ([player, paths]) => [player, sortedRecord([...paths].map(([path, sight]) => [path, stored(sight)]))] as const,
  );
  const [play, sent] = [hex(all.play), hex(all.sent)];
  return { seenBy: { moves: all.moves, play, sent, words: wordsOf(all.words), players: sortedRecord(players) } };
}

/** The paths that a player sees in `now` where they were hidden in `old`. */
function gainedBy(player: string, old: Seen, now: Seen): string[] {
  const [was = {}, is = {}] = [own(old.players, player), own(now.players, player)];
  const everSeen = new Set(Object.keys(was).flatMap((path) => (was[path].count > 0 ? withoutIndexes(path) : [])));
  const siblings = groupBy(everSeen, parentOf);
  const isTable = (path: string): boolean => path !== "" && (siblings.get(path)?.length ?? 0) > MOST_FIELDS;
  const isInTable = (path: string): boolean =>
    parentOf(path) !== path && (isTable(parentOf(path)) || isInTable(parentOf(path)));
  const isGained = (path: string): boolean => {
    const [before, { count, where, keptAfter = [] }] = [own(was, path), is[path]];
    if (count === 0) return false;
    // After the very same moves, any other place is a new one.
    if (old.play === now.play) return count >= (before?.count ?? 0) && where !== before?.where;
    if (!before) return !everSeen.has(withoutIndexes(path)) && !isInTable(withoutIndexes(path));
    const isNoLongerKept = without(before.keptAfter ?? [], keptAfter).some((word) => now.words.includes(word));
    return before.count === 0 || (isNoLongerKept && count / now.moves > before.count / old.moves);
  };
  return outermost(Object.keys(is).filter(isGained));
}

export function compare({ before: { seenBy: old }, after: { seenBy: now } }: Sides<Figures>): Finding[] {
  if (!old && !now) return [];
  if (!old) return [settingChange(false, "seenBy", "`seenBy` was added")];
  if (!now) return [settingChange(true, "seenBy", "`seenBy` was removed, so what players are sent is no longer held")];
  const findings = Object.keys(now.players).flatMap((player) => {
    const paths = gainedBy(player, old, now).map((path) => path || "a message");
    return paths.length > 0
      ? finding("weakened", "seenBy", `${player} ${paths}`, `${player} now sees ${listed(paths)}`)
      : [];
  });
  const gone = old.play === now.play ? without(Object.keys(old.players), Object.keys(now.players)) : [];
  if (gone.length > 0) findings.push(settingChange(true, `seenBy ${gone}`, `removed from \`seenBy\`: ${listed(gone)}`));
  const isOtherwise = findings.length === 0 && old.play === now.play && old.sent !== now.sent;
  return isOtherwise ? [drift("seenBy", "sent", "the same play, but what players are sent differs")] : findings;
}

export function rows({ seenBy }: Figures): Row[] {
  const line = ([player, paths]: [string, Seen["players"][string]]): string => {
    const kept = outermost(Object.keys(paths).filter((path) => paths[path].keptAfter));
    return kept.length > 0
      ? `${player}: others see ${listed(kept)} when ${player} does not`
      : `${player}: sees all that others do`;
  };
  return [["seenBy", ...Object.entries(seenBy?.players ?? {}).map(line)]];
}
