/** Labels that differ only in numbers, such as `build (2, 3)`, are one move in several places. */
export function familyOf(name: string): string {
  return name.replace(/(?<![\p{L}\p{N}_])-?\d+(?:\.\d+)?/gu, "#");
}

/** The first word of a label that has more, as in `trade wood ore`. */
export function verbOf(label: string): string | undefined {
  return /^[\p{L}_][\p{L}\p{N}_-]*(?=[\s:(=])/u.exec(label)?.[0];
}

/** What several moves have in common, if that is the likely cause of their change: items of `covers`, or all but numbers. */
export function commonName(names: readonly string[]): string | undefined {
  const [first, ...others] = names.map((name) => name.split(" + "));
  const items = first.filter((item) => others.every((some) => some.includes(item)));
  if (items.length > 0) return items.join(" + ");
  const families = new Set(names.map(familyOf));
  return families.size === 1 && names.length > 3 ? [...families][0].replace(/#(.*#)?/s, "…") : undefined;
}
