import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Instrumenter } from "@stryker-mutator/instrumenter";
import { randomAt } from "../../engine/rules/generator.js";

/** One edit to one file of an engine. */
export interface Mutant {
  /** From the package's folder. */
  file: string;
  from: number;
  to: number;
  replacement: string;
  /** For an edit to a table: the entry that it is in. */
  entry?: string;
}

export function shuffled<Item>(items: readonly Item[], seed: number): Item[] {
  return items
    .map((item, at) => ({ item, place: randomAt(seed, at) }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/** All that Stryker makes of these files. */
export async function codeMutants(folder: string, files: readonly string[]): Promise<Mutant[]> {
  const silent = new Proxy({}, { get: () => () => false });
  const sources = files.map((name) => ({ name, content: readFileSync(join(folder, name), "utf8"), mutate: true }));
  const options = { plugins: null, excludedMutations: [], ignorers: [] };
  const { mutants } = await new Instrumenter(silent as never).instrument(sources, options);
  const starts = new Map(
    sources.map(({ name, content }) => [name, [0, ...[...content.matchAll(/\n/g)].map(({ index }) => index + 1)]]),
  );
  return mutants.map(({ fileName, location: { start, end }, replacement, mutatorName }) => {
    const lines = starts.get(fileName) as number[];
    // An operator of another precedence must not bind to its neighbours.
    const isOperation = /Operator/.test(mutatorName) && !/Assignment|Update/.test(mutatorName);
    const [from, to] = [start, end].map(({ line, column }) => lines[line] + column);
    return { file: fileName, from, to, replacement: isOperation ? `(${replacement})` : replacement };
  });
}

const NO_RULE = /^(num|gen|rating|spritenum)$/;

/** Each number in a table, as a designer might change it: by one if it is small, and otherwise by a quarter. */
export function tableMutants(folder: string, files: readonly string[]): Mutant[] {
  return files.flatMap((file) => {
    const text = readFileSync(join(folder, file), "utf8");
    const entries = [...text.matchAll(/^ {4}"?(\w+)"?: \{$/gm)];
    return [...text.matchAll(/^(?! *\/\/).*?(?:(\w+): |[(,*/] ?)(\d+(?:\.\d+)?)\b/gm)].flatMap((match): Mutant[] => {
      const [whole, key = "", digits] = match;
      const to = match.index + whole.length;
      const value = Number(digits);
      const replacement = String(value < 10 ? value + 1 : Math.round(value * 0.75));
      const entry = entries.findLast(({ index }) => index < to)?.[1];
      return entry && !NO_RULE.test(key) ? [{ file, from: to - digits.length, to, replacement, entry }] : [];
    });
  });
}

export function replacing(folder: string, file: string, text: string, replacement: string): Mutant {
  const from = readFileSync(join(folder, file), "utf8").indexOf(text);
  if (from < 0) throw new Error(`${file} does not hold: ${text}`);
  return { file, from, to: from + text.length, replacement };
}
