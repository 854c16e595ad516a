/** "1 step", "1,200 steps": the same in every locale. */
export function counted(count: number | string, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${String(count) === "1" ? noun : plural}`;
}

export function grouped(number: number | string): string {
  return String(number).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** "a, b, c and 4 more". */
export function listed(names: readonly string[], most = 8): string {
  const shown = names.slice(0, most).join(", ");
  return names.length > most ? `${shown} and ${grouped(names.length - most)} more` : shown;
}

export function arrow(before: number | string, after: number | string): string {
  return `${grouped(before)} → ${grouped(after)}`;
}

export function bits(thousandths: number): string {
  return (thousandths / 1000).toFixed(3);
}

/** With more decimals where it would read as none or all, and is not. */
export function percent(share: number, least = 1): string {
  let decimals = least;
  const isRoundedOff = (): boolean =>
    [0, 1].some((end) => share !== end && Number((share * 100).toFixed(decimals)) === end * 100);
  while (decimals < 8 && isRoundedOff()) decimals++;
  return `${(share * 100).toFixed(decimals)}%`;
}

/** With as many decimals as it takes to tell the two apart. */
export function percentArrow(before: number, after: number): string {
  const isClear = (decimals: number): boolean => (before * 100).toFixed(decimals) !== (after * 100).toFixed(decimals);
  const decimals = [1, 2, 3].find(isClear) ?? 4;
  return `${percent(before, decimals)} → ${percent(after, decimals)}`;
}

/** The one way in which a chance is written: with two decimals, or as many as two digits take near 0% and 100%. */
export function chanceText(share: number, moreDecimals = 0): string {
  const gap = Math.min(share, 1 - share) * 100;
  if (gap < 1e-10 && share > 0.5) return "100%";
  if (gap > 0 && gap < 1e-6) return share < 0.5 ? "<0.000001%" : ">99.999999%";
  const decimals = gap > 0 ? Math.max(2, 1 - Math.floor(Math.log10(gap))) : 0;
  return `${Number((share * 100).toFixed(decimals + moreDecimals))}%`;
}

/** Two chances, with as many decimals as it takes to tell them apart. */
export function chanceTexts(shares: readonly number[]): string[] {
  const areApart = (more: number): boolean =>
    new Set(shares.map((share) => chanceText(share, more))).size === new Set(shares).size;
  const more = [0, 1, 2, 3, 4].find(areApart) ?? 0;
  return shares.map((share) => chanceText(share, more));
}

/** In a sentence, a whole number has a decimal too, as other shares there do. */
export function chanceArrow(before: number, after: number): string {
  return chanceTexts([before, after])
    .map((text) => text.replace(/^\d+(?=%)/, "$&.0"))
    .join(" → ");
}

export function quoted(names: readonly string[], most?: number): string {
  return listed(
    names.map((name) => `"${name}"`),
    most,
  );
}

/** How far a claim holds: "" for the whole game. */
export function within(depth: number): string {
  return depth === Infinity ? "" : ` within ${counted(depth, "step")}`;
}

const LIST_WIDTH = 100;

/** A list after its lead, like `listed`, in as many lines as it takes. No item is broken. */
export function wrappedList(lead: string, items: readonly string[], most: number): string[] {
  const shown = items.slice(0, most);
  const words = shown.map((item, at) => (at < shown.length - 1 ? `${item},` : item));
  const lines = [lead];
  for (const word of items.length > most ? [...words, `and ${grouped(items.length - most)} more`] : words) {
    const last = lines[lines.length - 1];
    if (last !== "" && last.length + word.length >= LIST_WIDTH) lines.push(lead === "" ? word : `  ${word}`);
    else lines[lines.length - 1] = last === "" ? word : `${last} ${word}`;
  }
  return lines;
}

const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text from the rules, on one line, with nothing that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => (character === "\n" ? "\\n" : escaped(character)));
}

/** A label for reading, where an empty one must still be seen. */
export function labelText(label: string): string {
  return label === "" ? '""' : printable(label);
}

const LONGEST_TRACE = 240;

/** A line of play for reading. A long one loses its middle. */
export function traceText(trace: readonly string[]): string {
  if (trace.length === 0) return "(the start)";
  const textOf = (shown: readonly string[]): string =>
    shown.map(labelText).join(trace.some((label) => /\s/.test(label)) ? " | " : " ");
  let text = textOf(trace.length > 40 ? [...trace.slice(0, 15), "…", ...trace.slice(-15)] : trace);
  for (let kept = Math.min(14, Math.ceil(trace.length / 2) - 1); kept > 0 && text.length > LONGEST_TRACE; kept--)
    text = textOf([...trace.slice(0, kept), "…", ...trace.slice(-kept)]);
  return text;
}

/** Both texts within so many characters. Long ones start a little before the place where they part. */
export function excerpts(before: string, after: string, longest: number): string[] {
  let same = 0;
  while (before !== after && before[same] === after[same]) same++;
  const start = Math.max(before.length, after.length) > longest && same > longest / 2 ? same - 40 : 0;
  return [before, after].map((text) => (start > 0 ? "…" : "") + clipped(text.slice(start), longest));
}

export function placeOf(trace: readonly string[]): string {
  return trace.length === 0 ? "at the start" : `after ${counted(trace.length, "step")}`;
}

/** "and 4 more fields" as a line of its own, or no line if no more are left. */
export function andMore(left: number, noun: string): string[] {
  return left > 0 ? [`and ${counted(left, `more ${noun}`)}`] : [];
}
