import type { LoadFnOutput, LoadHookContext, ResolveFnOutput, ResolveHookContext } from "node:module";
import { isProjectFile, OWN_FOLDER } from "../../coverage/project-files.js";

// Module hooks, in front of tsx's. They give each scenario new instances of the project's own modules: a URL with a
// new generation in its query is a new module to Node. They run as they are on Node's sync and async hooks alike.

const GENERATION = /[?&]rulegate=(\d+)/;
const OWN_MODULES = new Map([
  ["rulegate", `${OWN_FOLDER}index.js`],
  ["rulegate/fast-check", `${OWN_FOLDER}fast-check.js`],
]);

type Eventually<Value> = Value | Promise<Value>;

const resolved = new Map<string, ResolveFnOutput>();
const loaded = new Map<string, LoadFnOutput>();

function remembered<Value, Result>(
  cache: Map<string, Value>,
  key: string,
  get: () => Eventually<Value>,
  use: (value: Value) => Result,
): Eventually<Result> {
  const keep = (value: Value): Result => {
    cache.set(key, value);
    return use(value);
  };
  const value = cache.get(key) ?? get();
  return value instanceof Promise ? value.then(keep) : keep(value);
}

export function inGeneration(url: string, generation: number | string): string {
  return `${url}${url.includes("?") ? "&" : "?"}rulegate=${generation}`;
}

export function resolve(
  specifier: string,
  context: ResolveHookContext,
  next: (specifier: string, context: ResolveHookContext) => Eventually<ResolveFnOutput>,
): Eventually<ResolveFnOutput> {
  // The rules get the rulegate that is running them, also in a checkout that has none installed.
  const own = OWN_MODULES.get(specifier);
  if (own) return { url: own, format: "module", shortCircuit: true };
  const generation = (GENERATION.exec(specifier) ?? GENERATION.exec(context.parentURL ?? ""))?.[1];
  if (generation === undefined || [...context.conditions].includes("require")) return next(specifier, context);
  const [target, parentURL] = [specifier.replace(GENERATION, ""), context.parentURL?.replace(GENERATION, "")];
  return remembered(
    resolved,
    `${parentURL} ${target}`,
    () => next(target, { ...context, parentURL }),
    (result) => ({
      ...result,
      url: isProjectFile(result.url) ? inGeneration(result.url, generation) : result.url,
      shortCircuit: true,
    }),
  );
}

export function load(
  url: string,
  context: LoadHookContext,
  next: (url: string, context: LoadHookContext) => Eventually<LoadFnOutput>,
): Eventually<LoadFnOutput> {
  if (!GENERATION.test(url)) return next(url, context);
  const plain = url.replace(GENERATION, "");
  return remembered(
    loaded,
    plain,
    () => next(plain, context),
    // Bytes would be moved to the other thread, and be gone from the cache.
    ({ format, source }) => ({
      format,
      source: source instanceof Uint8Array ? Buffer.from(source).toString() : source,
      shortCircuit: true,
    }),
  );
}
