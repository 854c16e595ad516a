// Labels are the only names that every game has. Their parts stand in for cards and kinds of move where no list names those.

import { isLabelOf } from "../rules/choice.js";

/** The parts of a label such as "Nxf3+", or {"card":"axe","target":2}. */
export function partsOf(label: string): string[] {
  return label.split(/[\s,;:|"{}[\]()]+/).filter((part) => part !== "");
}

/** A part without its numbers and coordinates. */
export function shapeOf(part: string): string {
  return part.replace(/[a-z]?\d+/gi, "");
}

/** The words that some labels hold, each once. With `keepsAll`, so are numbers, symbols and names such as `card17`. */
export function wordsIn(labels: Iterable<string>, keepsAll = true): Set<string> {
  const wordsOf = (label: string): string[] => [
    ...(label.replace(/\b[a-z]\d+/gi, " ").match(/\p{L}[\p{L}_]+/gu) ?? []),
    ...(keepsAll ? partsOf(label) : []),
  ];
  return new Set([...new Set(labels)].flatMap(wordsOf));
}

/** Whether a text holds a name, and not as part of a longer word or number. */
export function mentions(text: string, name: string): boolean {
  const isInWord = (at: number): boolean => /[\p{L}\p{N}]/u.test(text[at] ?? "");
  for (let at = name === "" ? -1 : text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
    if (!isInWord(at - 1) && !isInWord(at + name.length)) return true;
  return false;
}

/** The numbers in a value of one of these choices are drawn, so none of them names anything. */
export function withoutAmounts(label: string, choices: Iterable<string>): string {
  const name = [...choices].find((choice) => isLabelOf(choice, label));
  return name === undefined ? label : name + label.slice(name.length).replace(/(?<=[ [,:])-?\d+(?=[,\]}]|$)/g, "");
}
