import { z } from "zod";
import { HASH_NAME } from "../../hash/digest.js";
import { lostPaths, parentOf, storedPaths } from "../../hash/shape.js";
import type { FieldPrint } from "../../search/field-prints.js";
import { onlyIn, own, without } from "../../util/data.js";
import { pathStep } from "../../util/fields.js";
import { exactly, named } from "../../util/schema.js";
import { listed, quoted } from "../../util/text.js";
import { type Extent, firstDifference, firstMoveDifference, isSearchedAlike, type Sides } from "../depths.js";
import { drift, type Finding, finding } from "../finding.js";
import { firstNames, type Played, printSchema, type Recorded, wouldList } from "../parts.js";

export const shape = {
  fields: named(exactly({ fingerprint: printSchema, range: printSchema.nullable() })),
  /** Of a sample of the states, as hash/shape.ts words them. */
  paths: named(z.string()).optional(),
};
type Figures = Recorded<typeof shape>;

export interface Fingerprints {
  fingerprints: {
    hash: string;
    /** Of the states first seen at each depth. */
    states: string[];
    /** Of the moves from them. A cut search has none for its last depth. */
    moves: string[];
    /** For rules with a `key`: of which state each of those moves leads from and to, whatever their views. */
    links?: string[];
    /** Where `known` excuses moves: of their results. */
    excused?: string[];
    fields: Record<string, FieldPrint>;
  };
  paths?: Record<string, string>;
}

export function measure({ game, graph }: Played): Fingerprints {
  const { statePrints, movePrints, linkPrints, excusedPrints, fields } = graph;
  const links = game.rules.key && { links: linkPrints };
  const excused = excusedPrints.some((print) => /[^0]/.test(print)) && { excused: excusedPrints };
  return {
    fingerprints: { hash: HASH_NAME, states: statePrints, moves: movePrints, ...links, ...excused, fields },
    paths: storedPaths(graph.total.states.shape),
  };
}

/** Those of each depth are recorded with its states. */
export const record = ({ fingerprints }: Fingerprints): Figures => ({ fields: firstNames(fingerprints.fields) });

export function compare(sides: Sides<Figures>): Finding[] {
  const { before, after } = sides;
  const findings: Finding[] = [];
  const add = (verdict: Finding["verdict"], subject: string, message: string, fields?: string[]): void => {
    findings.push({ ...finding(verdict, "fingerprints", subject, message), ...(fields && { fields }) });
  };
  let added = fieldsOnlyIn(after, before);
  const removed: string[] = [];
  for (const name of fieldsOnlyIn(before, after)) {
    const heir = added.find((other) => after.fields[other].fingerprint === before.fields[name].fingerprint);
    if (heir === undefined) removed.push(name);
    else add("drift", `renamed ${name}`, `the view's field "${name}" was renamed to "${heir}"`);
    added = without(added, heir === undefined ? [] : [heir]);
  }
  // `fields` has the first so many at the top, and these are all the others.
  const [oldPaths, paths] = [before.paths ?? {}, after.paths ?? {}];
  let heirs = onlyIn(paths, oldPaths);
  for (const path of after.paths ? lostPaths(Object.keys(oldPaths), Object.keys(paths)) : []) {
    if (fieldsOnlyIn(before, after).some((name) => pathStep("", name) === path)) continue;
    const heir = heirs.find((other) => parentOf(other) === parentOf(path) && paths[other] === oldPaths[path]);
    if (heir === undefined) removed.push(path);
    else add("drift", `renamed ${path}`, `the view's field "${path}" was renamed to "${heir}"`);
    heirs = without(heirs, [heir]) as string[];
  }
  if (removed.length > 0) add("weakened", `removed ${removed}`, `removed from the view: ${quoted(removed)}`);
  if (added.length > 0) add("drift", `added ${added}`, `added to the view: ${quoted(added)}`);

  const changed = changedFields(sides);
  const viewsFrom = firstDifference(sides, (row) => row?.views);
  const movesFrom = firstMoveDifference(sides, (row) => row?.moves);
  if (findings.length > 0) {
    // Other fields change every fingerprint, so those cannot say where play differs.
    if (changed.length > 0) add("drift", "views", `fields whose values changed: ${listed(changed)}`, changed);
  } else if (viewsFrom !== undefined) {
    const fields = changed.length > 0 ? `; fields whose values changed: ${listed(changed)}` : "";
    add("drift", "views", `the states differ from depth ${viewsFrom}${fields}`, changed);
  } else if (movesFrom !== undefined) {
    add(
      "drift",
      "moves",
      `the same states, but the moves from depth ${movesFrom} differ in label, target, chance or reward`,
    );
  } else findings.push(...linkFindings(sides));
  const excusedFrom = firstMoveDifference(sides, (row) => row?.excused);
  if (findings.length === 0 && excusedFrom !== undefined)
    add("drift", "excused", `moves that \`known\` excuses give other results, from depth ${excusedFrom}`);
  return findings;
}

function linkFindings(sides: Sides<Figures>): Finding[] {
  const from = firstMoveDifference(sides, (row) => row?.links);
  if (from === undefined) return [];
  const [had, has] = [sides.before, sides.after].map(({ states }) => states.depths[0].links !== undefined);
  if (had !== has)
    return [drift("settings", "key", `states are ${has ? "now" : "no longer"} told apart by a \`key\` or a seed`)];
  const message = `the same views, but moves from depth ${from} lead to other states, which only the \`key\` or the seed's draws tell apart`;
  return [drift("fingerprints", "links", message)];
}

function fieldsOnlyIn(side: Extent & Figures, other: Extent & Figures): string[] {
  return onlyIn(side.fields, other.fields)
    .filter((name) => wouldList(other.fields, name))
    .sort();
}

function changedFields(sides: Sides<Figures>): string[] {
  const { before, after } = sides;
  if (!isSearchedAlike(sides)) return [];
  // With other counts every field's fingerprint moves, and only the set of its values tells which one led.
  const part = firstDifference(sides, (row) => row?.states) === undefined ? "fingerprint" : "range";
  return Object.keys(before.fields)
    .sort()
    .filter((name) => {
      const now = own(after.fields, name);
      return now !== undefined && now[part] !== before.fields[name][part];
    });
}
