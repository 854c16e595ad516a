// Changes to what the view holds, as against its values: fields that come, go or are renamed, and renamed classes. Each
// is one note, and the rest is then compared without it.

import { hashText } from "../../hash/hash.js";
import { groupBy, without } from "../../util/data.js";
import { CLASS, type FieldMap, withoutIndexes } from "../../util/fields.js";
import type { Effect } from "./effects.js";
import { noteOf, type PatchNote } from "./note.js";
import type { Played, PlayedState, Reading } from "./played.js";
import type { Comparison, Pair } from "./steps.js";

const PATH_STEP = /\["(?:[^"\\]|\\.)*"\]|\[\d*\]|\.?[^.[\]]+/g;
const CLASS_NAME = /[\p{L}_$][\p{L}\p{N}_$]*(?=\{)/gu;
/** A list of up to 8 numbers that never changes its length is taken for one number to a player, or to a resource. */
const TUPLE = /^\[-?[\d.]+(,-?[\d.]+){1,7}\]$/;

/** Below this share of steps in common, one field is taken to be gone, and the other to be new. */
const SHARE_OF_STEPS = 0.75;

/** `a[0].b` gives `a`, `a[0]` and `a[0].b`. */
function prefixesOf(path: string): string[] {
  return [...path.matchAll(PATH_STEP)].map((step) => path.slice(0, step.index + step[0].length));
}

function memoized<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}

/** The outermost fields that only the first starts have, each with a value. */
function fieldsOnlyIn(starts: PlayedState[], others: PlayedState[]): Map<string, string> {
  const theirs = [...new Set(others.flatMap((state) => [...state.fields().keys()].map(withoutIndexes)))];
  const [leaves, known] = [new Set(theirs), new Set(theirs.flatMap(prefixesOf))];
  const found = new Map<string, string>();
  for (const [field, text] of starts.flatMap((state) => [...state.fields()])) {
    const path = withoutIndexes(field);
    const prefixes = prefixesOf(path);
    const root = prefixes.find((prefix) => !known.has(prefix));
    // Where the other has a plain value in its place, such as null or an empty list, that is a change of value.
    if (root === undefined || prefixes.some((prefix) => leaves.has(prefix)) || found.has(root)) continue;
    if (!root.endsWith(CLASS)) found.set(root, root === path ? text : "{ … }");
  }
  return found;
}

/** A path in three parts: up to the name of one of these fields, that name, and the rest. */
function splitter(
  roots: ReadonlySet<string>,
): (path: string) => { root: string; head: string; tail: string } | undefined {
  return memoized((path) => {
    const prefixes = ["", ...prefixesOf(path)];
    const at = prefixes.findIndex((prefix) => roots.has(withoutIndexes(prefix)));
    if (at < 0) return undefined;
    return { root: withoutIndexes(prefixes[at]), head: prefixes[at - 1], tail: path.slice(prefixes[at].length) };
  });
}

/** What a field was along the lines. */
interface History {
  /** A hash of its place and its values at the starts. */
  start: string;
  /** The steps that changed it, and a hash of the values that they gave it. */
  steps: Set<string>;
  values: string;
}

function historiesOf(states: PlayedState[], roots: ReadonlySet<string>): Map<string, History> {
  const split = splitter(roots);
  const events = states.flatMap((state, at) =>
    state.touched().flatMap((field) => {
      const parts = split(field);
      if (!parts) return [];
      const step = [at, parts.head, parts.tail].join("\n");
      return [{ root: parts.root, isStart: !state.parent, step, text: `${step}\n${state.after(field)}` }];
    }),
  );
  const printOf = (some: typeof events): string => hashText(some.map(({ text }) => text).sort());
  const historyOf = (all: typeof events): History => {
    const changes = all.filter(({ isStart }) => !isStart);
    const start = printOf(all.filter(({ isStart }) => isStart));
    return { start, steps: new Set(changes.map(({ step }) => step)), values: printOf(changes) };
  };
  return new Map([...groupBy(events, ({ root }) => root)].map(([root, all]) => [root, historyOf(all)]));
}

const isUnedited = (old: History, now: History): boolean => old.values === now.values;

/** A field may be renamed and edited at once. Most steps that change it are then still the same ones. */
function changesAlike({ steps }: History, now: History): boolean {
  const shared = [...steps].filter((step) => now.steps.has(step)).length;
  return shared > SHARE_OF_STEPS * Math.max(steps.size, now.steps.size);
}

/** Old names to new ones, for fields that start alike and then go on alike. */
function renamedFields(pairs: Pair[], lost: string[], gained: string[]): Map<string, string> {
  const renames = new Map<string, string>();
  if (lost.length === 0 || gained.length === 0) return renames;
  const olds = historiesOf(
    pairs.map(({ old }) => old),
    new Set(lost),
  );
  const news = historiesOf(
    pairs.map(({ now }) => now),
    new Set(gained),
  );
  for (const goesOnAlike of [isUnedited, changesAlike]) {
    for (const field of without(lost, renames.keys())) {
      const old = olds.get(field) as History;
      const heir = without(gained, renames.values()).find((other) => {
        const now = news.get(other) as History;
        return old.start === now.start && goesOnAlike(old, now);
      });
      if (heir !== undefined) renames.set(field, heir);
    }
  }
  return renames;
}

function classesIn(field: string, text = ""): string[] {
  if (field.endsWith(CLASS)) return [text.slice(1, -1)];
  return (text.includes("{") && text.match(CLASS_NAME)) || [];
}

type Values = ReturnType<Played["values"]>;

/** Old names to new ones, where a class that is gone always has the same new one in its place. */
function renamedClasses(pairs: Pair[], values: Values[]): Map<string, string> {
  const [olds, news] = values.map((ofVersion) =>
    [...ofVersion].flatMap(([field, texts]) => [...texts].flatMap((text) => classesIn(field, text))),
  );
  const [lost, gained] = [new Set(without(olds, news)), new Set(without(news, olds))];
  const heirs = new Map<string, Set<string>>();
  for (const pair of lost.size > 0 && gained.size > 0 ? pairs : []) {
    for (const field of pair.old.touched()) {
      const [was, is] = [pair.old, pair.now].map((state) => classesIn(field, state.after(field)));
      for (const [at, name] of was.entries())
        if (lost.has(name) && gained.has(is[at])) heirs.set(name, (heirs.get(name) ?? new Set<string>()).add(is[at]));
    }
  }
  return new Map([...heirs].flatMap(([name, [heir, other]]) => (other === undefined ? [[name, heir]] : [])));
}

function tuplesIn([olds, news]: Values[]): Set<string> {
  const isTuple = (field: string): boolean => {
    const texts = [...(olds.get(field) ?? []), ...(news.get(field) ?? [])];
    const lengths = new Set(texts.map((text = "") => (TUPLE.test(text) ? text.split(",").length : 0)));
    return lengths.size === 1 && !lengths.has(0);
  };
  return new Set([...olds.keys(), ...news.keys()].filter(isTuple));
}

export interface ShapeChanges {
  notes: PatchNote[];
  /** Empty if both versions can be read as they are written. */
  readings: Reading[];
}

export function shapeChanges({ old, now, pairs }: Comparison): ShapeChanges {
  const starts = pairs.filter(({ parent }) => !parent);
  const [olds, news] = [starts.map(({ old }) => old), starts.map(({ now }) => now)];
  const [lost, gained] = [fieldsOnlyIn(olds, news), fieldsOnlyIn(news, olds)];
  const renames = renamedFields(pairs, [...lost.keys()], [...gained.keys()]);
  for (const [field, heir] of renames) {
    lost.delete(field);
    gained.delete(heir);
  }
  const values = [old.values(), now.values()];
  const classes = renamedClasses(pairs, values);
  const tuples = tuplesIn(values);

  const [splitRenamed, splitUnshared] = [renames.keys(), [...lost.keys(), ...gained.keys()]].map((roots) =>
    splitter(new Set(roots)),
  );
  const newPath = (path: string): string => {
    const parts = splitRenamed(path);
    return parts ? parts.head + renames.get(parts.root)?.slice(withoutIndexes(parts.head).length) + parts.tail : path;
  };
  const newText = (field: string, text: string): string => {
    if (classes.size === 0 || classesIn(field, text).length === 0) return text;
    const names = field.endsWith(CLASS) ? /[^"]+/g : CLASS_NAME;
    return text.replace(names, (name) => classes.get(name) ?? name);
  };
  const translated = (fields: FieldMap, isOld: boolean): FieldMap =>
    new Map(
      [...fields].flatMap(([field, text]): [string, string][] => {
        const path = isOld ? newPath(field) : field;
        if (!tuples.has(field) || !TUPLE.test(text)) return [[path, isOld ? newText(field, text) : text]];
        return text
          .slice(1, -1)
          .split(",")
          .map((number, at) => [`${path}[${at}]`, number]);
      }),
    );
  const hasRenames = renames.size + classes.size > 0;
  const reading = (isOld: boolean): Reading => ({
    isShared: (field) => !splitUnshared(field),
    translate: (fields) =>
      (isOld && hasRenames) || [...fields.keys()].some((field) => tuples.has(field))
        ? translated(fields, isOld)
        : fields,
  });
  const effects: Effect[][] = [
    [...gained].map(([field, after]) => ({ field, after })),
    [...lost].map(([field, before]) => ({ field, before })),
    [...renames].map(([before, after]) => ({ field: after, before, after })),
    [...classes].map(([before, after]) => ({ field: CLASS, before, after })),
  ];
  const notes = effects.filter(({ length }) => length > 0).map((some) => noteOf("view", "", some, { trace: [] }));
  return { notes, readings: notes.length + tuples.size > 0 ? [reading(true), reading(false)] : [] };
}
