import type { LoadFnOutput, LoadHookContext, ResolveFnOutput, ResolveHookContext } from "node:module";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { isProjectFile, OWN_FOLDER } from "../../coverage/project-files.js";
import { withCheapNames } from "./names.js";

// Module hooks, in front of tsx's. They give each scenario new instances of the project's own modules: a URL with a
// new generation in its query is a new module to Node. They run as they are on Node's sync and async hooks alike.

const GENERATION = /[?&]rulegate=(\d+)/;
const OWN_MODULES = new Map([
  ["rulegate", `${OWN_FOLDER}index.js`],
  ["rulegate/fast-check", `${OWN_FOLDER}fast-check.js`],
]);

type Eventually<Value> = Value | Promise<Value>;

/** Modules that a bundler compiled, by their URL. `imports` gives the URL of each other one that it names. */
export type Compiled = Map<string, { code: string; imports: Record<string, string> }>;

let compiled: Compiled = new Map();

export function initialize(modules: Compiled | undefined): void {
  compiled = modules ?? compiled;
}

const NEEDS_BUNDLER =
  /\.(png|jpe?g|gif|svg|webp|avif|ico|mp3|ogg|wav|css|s[ac]ss|less|ya?ml|toml|txt|csv|md|html|glsl|vue|svelte|ttf|woff2?)$|\?(raw|url|inline|worker)\b/;

/** The error for an import that only a bundler can load, if it is one. */
export function bundlerError(target: string, specifier: string, importer: string): Error | undefined {
  if (!NEEDS_BUNDLER.test(target)) return undefined;
  return new Error(
    `Cannot import "${specifier}" in ${relative(process.cwd(), importer)}: only a bundler loads that. Keep it out of the modules that hold the rules, or read the file with node:fs. A Vite project is loaded through its own Vite.`,
  );
}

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
  const bundled = compiled.get(parentURL ?? "")?.imports[target] ?? (compiled.has(target) ? target : undefined);
  if (bundled) return { url: inGeneration(bundled, generation), format: "module", shortCircuit: true };
  return remembered(
    resolved,
    `${parentURL} ${target}`,
    () => next(target, { ...context, parentURL }),
    (result) => {
      const error =
        parentURL && !context.importAttributes.type && bundlerError(result.url, target, fileURLToPath(parentURL));
      if (error) throw error;
      return {
        ...result,
        url: isProjectFile(result.url) ? inGeneration(result.url, generation) : result.url,
        shortCircuit: true,
      };
    },
  );
}

export function load(
  url: string,
  context: LoadHookContext,
  next: (url: string, context: LoadHookContext) => Eventually<LoadFnOutput>,
): Eventually<LoadFnOutput> {
  if (!GENERATION.test(url)) return next(url, context);
  const plain = url.replace(GENERATION, "");
  if (compiled.has(plain)) return { format: "module", source: compiled.get(plain)?.code, shortCircuit: true };
  return remembered(
    loaded,
    plain,
    () => next(plain, context),
    // Bytes would be moved to the other thread, and be gone from the cache.
    ({ format, source }) => ({
      format,
      source:
        source instanceof Uint8Array || typeof source === "string"
          ? withCheapNames(Buffer.from(source).toString())
          : source,
      shortCircuit: true,
    }),
  );
}
