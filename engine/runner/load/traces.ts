import { promises } from "node:fs";
import { createRequire } from "node:module";

// Modules can be evaluated afresh, but the globals that they write to, and the addons that they load, stay.

/** Libraries make these for themselves if they are missing, so they can be taken away. */
const LIBRARY_GLOBALS = ["__core-js_shared__", "__zod_globalConfig", "__zod_globalRegistry", "regeneratorRuntime"];
const IGNORED = new Set<PropertyKey>([...LIBRARY_GLOBALS, "_eventsCount"]);
/** Play never causes these. */
const NODE_EVENTS = /^(SIG\w+|exit|beforeExit|warning|uncaughtException\w*|unhandledRejection|rejectionHandled)$/;

const require = createRequire(import.meta.url);

/** Node itself changes what lies behind these, but for `env`, which is put back. */
const INTERNAL = /^(_|(env|moduleLoadList)$)/;

interface Shape {
  keys: PropertyKey[];
  properties: PropertyDescriptor[];
  prototype: object | null;
  isExtensible: boolean;
}

/** The objects that all scenarios share, as they were before the rules could reach them. */
const watched = new Map<object, Shape>();
/** Node makes many globals only when they are first read. These are the values that it gave. */
const lazyGlobals = new Map<PropertyKey, unknown>();

function keysOf(owner: object): PropertyKey[] {
  const keys = Reflect.ownKeys(owner);
  return owner === globalThis || owner === process ? keys.filter((key) => !IGNORED.has(key)) : keys;
}

const propertyOf = (owner: object, key: PropertyKey): PropertyDescriptor =>
  Reflect.getOwnPropertyDescriptor(owner, key) as PropertyDescriptor;

/** Watches what all scenarios share, with its prototypes and the objects and classes in it. Methods are too many. */
export function watchShared(value: unknown): void {
  const owner = value as object;
  if (Object(owner) !== owner || watched.has(owner)) return;
  const keys = keysOf(owner);
  const properties = keys.map((key) => propertyOf(owner, key));
  const prototype = Object.getPrototypeOf(owner);
  watched.set(owner, { keys, properties, prototype, isExtensible: Object.isExtensible(owner) });
  watchShared(prototype);
  keys.forEach((key, at) => {
    const part = properties[at].value;
    if (typeof key !== "string" || INTERNAL.test(key)) return;
    if (typeof part === "object" || owner === globalThis || /^[A-Z]/.test(key)) watchShared(part);
  });
}

export function forgetLibraryGlobals(): void {
  for (const name of LIBRARY_GLOBALS) Reflect.deleteProperty(globalThis, name);
}

/** Returns a function that says whether anything has since left a trace that another scenario could find. */
export function watchTraces(): () => boolean {
  const { getBuiltinModule } = process;
  process.getBuiltinModule = (name: string) => {
    watchShared(getBuiltinModule(name));
    return getBuiltinModule(name);
  };
  let isGlobalSet = false;
  watchLazyGlobals(() => {
    isGlobalSet = true;
  });
  watched.clear();
  // Node's modules are watched once they are loaded, but give these by getters.
  const lazy = [process, Buffer, performance, crypto, promises];
  const unnamed = [[].values(), new Map().values(), new Set().values(), function* () {}, async () => {}];
  for (const owner of [globalThis, ...lazy, ...unnamed.map(Object.getPrototypeOf)]) watchShared(owner);
  // Each evaluation would add its hook to those of the last.
  watchShared(require.extensions);
  const others = otherState();
  return () => isGlobalSet || otherState() !== others || ![...watched].every(isAsBefore);
}

function isAsBefore([owner, { keys, properties, prototype, isExtensible }]: [object, Shape]): boolean {
  if (Object.getPrototypeOf(owner) !== prototype || Object.isExtensible(owner) !== isExtensible) return false;
  const isSame = (key: PropertyKey, at: number): boolean => {
    const [old, now] = [properties[at], Reflect.getOwnPropertyDescriptor(owner, key)];
    if (!now || now.get || !old.get) return now !== undefined && now.get === old.get && Object.is(now.value, old.value);
    // A getter of Node's gives way to its value on first use.
    return owner !== globalThis || (lazyGlobals.has(key) && lazyGlobals.get(key) === now.value);
  };
  return keysOf(owner).length === keys.length && keys.every(isSame);
}

function otherState(): string {
  const events = process.eventNames().filter((name) => !NODE_EVENTS.test(String(name)));
  const addons = Object.keys(require.cache).filter((path) => path.endsWith(".node"));
  return JSON.stringify([process.cwd(), addons, events.map((name) => [String(name), process.listenerCount(name)])]);
}

/** Reading them all, to see if they change, would be slow. */
function watchLazyGlobals(onSet: () => void): void {
  for (const key of keysOf(globalThis)) {
    const { get, set, configurable } = propertyOf(globalThis, key);
    if (!get || !configurable) continue;
    let latest: unknown;
    Object.defineProperty(globalThis, key, {
      // `process` is one of them, and some engines read it in every move.
      get: () => {
        const value = get.call(globalThis);
        if (value === latest) return value;
        latest = value;
        lazyGlobals.set(key, value);
        watchShared(value);
        return value;
      },
      set:
        set &&
        ((value) => {
          onSet();
          set.call(globalThis, value);
        }),
    });
  }
}
