import type { Baseline } from "../baseline/baseline.js";
import { type Store, type Stored, withLinesOf } from "../baseline/stored.js";
import { hashText } from "../hash/hash.js";
import { isStopped } from "../measure/depths.js";
import { mapRecord, without } from "../util/data.js";

function figuresOf(baseline: Baseline): string {
  const {
    covers,
    pins: _pins,
    corpus: _corpus,
    corpusPaths: _corpusPaths,
    paths: _paths,
    known: _known,
    policy: _policy,
    formatVersion: _format,
    hash: _hash,
    ...figures
  } = baseline;
  return hashText([figures, mapRecord(covers, ({ used }) => used)]);
}

const openingOf = ({ states }: Baseline): string => hashText([states.depths[0]?.views, states.depths[0]?.moves]);
const lastPart = (name: string): string => name.slice(name.lastIndexOf("/") + 1);

/**
 * The old name of each scenario that was renamed. A baseline that lost its scenario goes to a new one with the same
 * figures, or else to the only one with the same start and first moves.
 */
function renamesAmong(gone: Map<string, Baseline>, added: Map<string, Baseline>): Map<string, string> {
  const renames = new Map<string, string>();
  const pair = (keyOf: (baseline: Baseline, name: string) => string, mustBeAlone: boolean): void => {
    const keyed = (all: Map<string, Baseline>, taken: Iterable<string>): [string, string][] =>
      without(all.keys(), taken).map((name) => [name, keyOf(all.get(name) as Baseline, name)]);
    const [olds, news] = [keyed(gone, renames.values()), keyed(added, renames.keys())];
    for (const key of new Set(olds.map(([, key]) => key))) {
      const [from, to] = [olds, news].map((side) => side.flatMap(([name, other]) => (other === key ? [name] : [])));
      if (mustBeAlone && (from.length > 1 || to.length > 1)) continue;
      for (const [at, name] of to.slice(0, from.length).entries()) renames.set(name, from[at]);
    }
  };
  if (gone.size === 0 || added.size === 0) return renames;
  pair((baseline, name) => figuresOf(baseline) + lastPart(name), false);
  pair(figuresOf, false);
  pair((baseline, name) => openingOf(baseline) + lastPart(name), true);
  pair(openingOf, true);
  return renames;
}

/** What is stored, with each renamed scenario under its new name. `today` has every scenario, and the figures of new ones. */
export function afterRenames(store: Store, today: ReadonlyMap<string, Baseline | undefined>): Store {
  const gone = [...store].flatMap(([name, { baseline }]) =>
    baseline && !today.has(name) ? [[name, baseline] as const] : [],
  );
  const added = [...today].flatMap(([name, baseline]) =>
    baseline && !store.get(name)?.baseline && !store.get(name)?.damage && !isStopped(baseline)
      ? [[name, baseline] as const]
      : [],
  );
  const renamed = new Map(store);
  for (const [name, renamedFrom] of renamesAmong(new Map(gone), new Map(added))) {
    renamed.set(name, { ...withLinesOf(store.get(renamedFrom) as Stored, store.get(name)), renamedFrom });
    renamed.delete(renamedFrom);
  }
  return renamed;
}
