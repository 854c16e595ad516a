import stringWidth from "fast-string-width";

/** The columns that the widest text takes on a terminal, where some characters take two and some none. */
export function widest(texts: readonly string[]): number {
  return Math.max(0, ...texts.map((text) => stringWidth(text)));
}

/** The spaces that fill a text up to so many columns. */
export function padding(text: string, width: number): string {
  return " ".repeat(Math.max(0, width - stringWidth(text)));
}
