// tsx keeps the names of classes and functions by passing each through a helper. Every edit here keeps the text's length,
// so that source maps stay true.

const HELPER = 'var __name=(target,value)=>__defProp(target,"name",{value,configurable:true});';
/** A circular import can reach the helper before a `var` is set. */
const HOISTED_HELPER = 'function __name(t,value){return Object.defineProperty(t,"name",{value})}'.padEnd(HELPER.length);

const DECLARED = /__name\(([\w$]+),"\1"\)/g;
const [OPENING, CLOSING] = [/(?<![.\w$])([\w$]+)([=:])__name\(/g, /,"([\w$]+)"\)/g];

/**
 * Drops the helper where JavaScript gives the same name by itself. For a closure that is made in each move, the helper
 * can cost more than the move.
 */
export function withCheapNames(compiled: string): string {
  if (!compiled.includes(HELPER)) return compiled;
  const code = compiled
    .replace(HELPER, () => HOISTED_HELPER)
    .replace(DECLARED, (call, name) => `(${name})`.padEnd(call.length));
  // Without parsing, a call's two ends are known only for a name that has as many of one as of the other.
  const surplus = new Map<string, number>();
  for (const [, name] of code.matchAll(OPENING)) surplus.set(name, (surplus.get(name) ?? 0) + 1);
  for (const [, name] of code.matchAll(CLOSING)) surplus.set(name, (surplus.get(name) ?? Number.NaN) - 1);
  const isPaired = (name: string): boolean => surplus.get(name) === 0;
  return code
    .replace(OPENING, (text, name, sign) => (isPaired(name) ? `${name}${sign}      (` : text))
    .replace(CLOSING, (text, name) => (isPaired(name) ? ")".padEnd(text.length) : text));
}
