import * as z from "zod";
import { hex } from "../../hash/digest.js";
import { parentOf } from "../../hash/shape.js";
import { addSights, noSights, outermost, type Sight, type Sights } from "../../play/sights.js";
import { groupBy, namesIn, onlyIn, own, sortedRecord, without } from "../../util/data.js";
import { withoutIndexes } from "../../util/fields.js";
import { exactly, named } from "../../util/schema.js";
import { listed } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { drift, type Finding, finding, settingChange } from "../finding.js";
import { countSchema, namesSchema, type Played, printSchema, type Recorded, type Row } from "../parts.js";

const sightSchema = exactly({ count: countSchema, where: countSchema, keptAfter: namesSchema.optional() });

export const sightCountSchema = exactly({ play: printSchema, players: named(z.tuple([countSchema, countSchema])) });

const seenSchema = exactly({
  moves: countSchema,
  play: printSchema,
  sent: printSchema,
  words: namesSchema,
  players: named(named(sightSchema)),
});
type Seen = z.infer<typeof seenSchema>;

export const shape = {
  /** play/sights.ts says what each key holds. */
  seenBy: exactly({ search: seenSchema, samples: seenSchema.optional() }).optional(),
};
type Figures = Recorded<typeof shape>;

/** Beyond so many, first words are names of squares or cards and not kinds of move, and all count as one. */
const MOST_WORDS = 40;
/** Where an object has had more keys than this, a new one is a new card and no new field. */
const MOST_FIELDS = 30;

export function measure({ game, graph, sampled }: Played): Figures {
  if (!game.rules.seenBy) return {};
  const searched = noSights();
  for (const { sights } of [graph.total.states, graph.total.moves]) addSights(searched, sights);
  return { seenBy: { search: seenOf(searched), ...(sampled && { samples: seenOf(sampled.sights) }) } };
}

function seenOf(all: Sights): Seen {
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
  return { moves: all.moves, play, sent, words: wordsOf(all.words), players: sortedRecord(players) };
}

/** The paths that a player sees in `now` where they were hidden in `old`. `olds` is all that was recorded then. */
function gainedBy(player: string, old: Seen, now: Seen, olds: Seen[]): string[] {
  const [was = {}, is = {}] = [own(old.players, player), own(now.players, player)];
  const shown = olds.flatMap(({ players }) =>
    Object.entries(own(players, player) ?? {}).flatMap(([path, { count }]) => (count > 0 ? path : [])),
  );
  const everSeen = new Set(shown.map(withoutIndexes));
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
    const isNoLongerHidden =
      !path.includes("[]") && !path.includes(".*") && before.count < old.moves && count === now.moves;
    return (
      !shown.includes(path) || isNoLongerHidden || (isNoLongerKept && count / now.moves > before.count / old.moves)
    );
  };
  return Object.keys(is).filter(isGained);
}

export function compare({ before: { seenBy: old }, after: { seenBy: now } }: Sides<Figures>): Finding[] {
  if (!old && !now) return [];
  if (!old) return [settingChange(false, "seenBy", "`seenBy` was added")];
  if (!now) return [settingChange(true, "seenBy", "`seenBy` was removed, so what players are sent is no longer held")];
  const parts = [[old.search, now.search], ...(old.samples && now.samples ? [[old.samples, now.samples]] : [])];
  const alike = parts.filter(([was, is]) => was.play === is.play);
  const findings = namesIn(...parts.map(([, is]) => is.players)).flatMap((player) => {
    const gained = parts.flatMap(([was, is]) => gainedBy(player, was, is, Object.values(old)));
    const paths = outermost([...new Set(gained)]).map((path) => path || "a message");
    return paths.length > 0
      ? finding("weakened", "seenBy", `${player} ${paths}`, `${player} now sees ${listed(paths)}`)
      : [];
  });
  const gone = [...new Set(alike.flatMap(([was, is]) => onlyIn(was.players, is.players)))];
  if (gone.length > 0) findings.push(settingChange(true, `seenBy ${gone}`, `removed from \`seenBy\`: ${listed(gone)}`));
  const isOtherwise = findings.length === 0 && alike.some(([was, is]) => was.sent !== is.sent);
  return isOtherwise ? [drift("seenBy", "sent", "the same play, but what players are sent differs")] : findings;
}

export function rows({ seenBy }: Figures): Row[] {
  const line = ([player, paths]: [string, Seen["players"][string]]): string => {
    const kept = outermost(Object.keys(paths).filter((path) => paths[path].keptAfter));
    return kept.length > 0
      ? `${player}: others see ${listed(kept)} when ${player} does not`
      : `${player}: sees all that others do`;
  };
  return [["seenBy", ...Object.entries(seenBy?.search.players ?? {}).map(line)]];
}
