// A tool such as `@babel/register` wraps a module's `_compile`, rewrites the code, and hands it on to Node's own.

import Module from "node:module";

interface Compilable {
  _compile(code: string, ...rest: unknown[]): unknown;
}

const waiting = new WeakMap<object, (code: string) => void>();

export const isHooked = (module: object): boolean => Object.hasOwn(module, "_compile");

/** If Node ran that code, an `import()` in it would get modules that all scenarios share. */
export function catchRewrittenCode(): void {
  const prototype = Module.prototype as unknown as Compilable;
  const byNode = prototype._compile;
  prototype._compile = function (code, ...rest) {
    const run = waiting.get(this);
    return run ? run(code) : byNode.call(this, code, ...rest);
  };
}

/** Runs a module's code as its hooks leave it. */
export function afterHooks(module: Module, code: string, path: string, run: (code: string) => void): void {
  waiting.set(module, run);
  (module as unknown as Compilable)._compile(code, path);
}
