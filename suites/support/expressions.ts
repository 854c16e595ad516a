/** Enough of GitHub's expressions for the workflows that `init` writes. */
export function evaluate(text: string, scope: object) {
  const code = text.replace(/'[^']*'|\.([a-z][\w-]*)/g, (whole, key) => (key ? `?.["${key}"]` : whole));
  const functions = {
    always: () => true,
    cancelled: () => false,
    contains: (within, part) => (within ?? "").includes(part),
    format: (pattern, ...values) => pattern.replace(/\{(\d)\}/g, (_, at) => values[at] ?? ""),
  };
  const names = { ...functions, ...scope };
  return new Function(...Object.keys(names), `return ${code}`)(...Object.values(names));
}

export function filled(value: unknown, scope: object): string {
  return String(value).replace(/\$\{\{(.*?)\}\}/g, (_, text) => evaluate(text, scope) ?? "");
}
