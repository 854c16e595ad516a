import { createRequire } from "node:module";

// Modules can be evaluated afresh, but the globals that they write to, and the addons that they load, stay.

/** Libraries make these for themselves if they are missing, so they can be taken away. */
const LIBRARY_GLOBALS = ["__core-js_shared__", "__zod_globalConfig", "__zod_globalRegistry", "regeneratorRuntime"];
const IGNORED = new Set<PropertyKey>([...LIBRARY_GLOBALS, "_eventsCount"]);
/** Play never causes these. */
const NODE_EVENTS = /^(SIG\w+|exit|beforeExit|warning|uncaughtException\w*|unhandledRejection|rejectionHandled)$/;

const require = createRequire(import.meta.url);

type Properties = Map<PropertyKey, PropertyDescriptor | undefined>;

function propertiesOf(owner: object): Properties {
  const keys = Reflect.ownKeys(owner).filter((key) => !IGNORED.has(key));
  return new Map(keys.map((key) => [key, Reflect.getOwnPropertyDescriptor(owner, key)]));
}

/** Of Node's own modules, those to which libraries add things. */
const NODE_MODULES = ["fs", "util", "events", "path", "crypto", "os"];

export function forgetLibraryGlobals(): void {
  for (const name of LIBRARY_GLOBALS) Reflect.deleteProperty(globalThis, name);
}

/** Returns a function that says whether anything has since left a trace that another scenario could find. */
export function watchTraces(): () => boolean {
  const lazy = watchLazyGlobals();
  const owners = builtIns();
  const before = owners.map(propertiesOf);
  const isAsBefore = (owner: object, at: number): boolean => {
    const now = propertiesOf(owner);
    // A getter of Node's gives way to its value on first use.
    const isSameValue = ([key, property]: [PropertyKey, PropertyDescriptor | undefined]): boolean => {
      const old = before[at].get(key);
      if (!old?.get) return old !== undefined && Object.is(old.value, property?.value);
      return (
        owner !== globalThis ||
        old.get === property?.get ||
        (lazy.given.has(key) && lazy.given.get(key) === property?.value)
      );
    };
    return now.size === before[at].size && [...now].every(isSameValue);
  };
  const others = otherState();
  return () => lazy.isSet || otherState() !== others || !owners.every(isAsBefore);
}

/** The objects that all scenarios share, with the prototypes of their instances. */
function builtIns(): object[] {
  const globals = [...propertiesOf(globalThis).values()].map((property) => property?.value);
  const unnamed = [Object.getPrototypeOf(Uint8Array), Object.getPrototypeOf(Object.getPrototypeOf([].values()))];
  const all = [...globals, ...unnamed, process, Buffer, ...NODE_MODULES.map((name) => require(name))];
  return [...new Set(all.flatMap((owner) => [owner, owner?.prototype]))].filter((owner) => Object(owner) === owner);
}

function otherState(): string {
  const events = process.eventNames().filter((name) => !NODE_EVENTS.test(String(name)));
  const addons = Object.keys(require.cache).filter((path) => path.endsWith(".node"));
  return JSON.stringify([process.cwd(), addons, events.map((name) => [String(name), process.listenerCount(name)])]);
}

/** Node makes many globals only when they are first read. Reading them all, to see if they change, would be slow. */
function watchLazyGlobals(): { isSet: boolean; given: Map<PropertyKey, unknown> } {
  const lazy = { isSet: false, given: new Map<PropertyKey, unknown>() };
  for (const [key, property] of propertiesOf(globalThis)) {
    const { get, set, configurable } = property ?? {};
    if (!get || !configurable) continue;
    let latest: unknown;
    Object.defineProperty(globalThis, key, {
      // `process` is one of them, and some engines read it in every move.
      get: () => {
        const value = get.call(globalThis);
        if (value !== latest) lazy.given.set(key, value);
        latest = value;
        return value;
      },
      set:
        set &&
        ((value) => {
          lazy.isSet = true;
          set.call(globalThis, value);
        }),
    });
  }
  return lazy;
}
