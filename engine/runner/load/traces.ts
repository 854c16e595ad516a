import { createRequire } from "node:module";

// Modules can be evaluated afresh, but the globals that they write to, and the addons that they load, stay.

/** Node and libraries keep only their own machinery in these. */
const LIBRARY_GLOBALS = new Set<PropertyKey>([
  "_eventsCount",
  "__core-js_shared__",
  "__zod_globalConfig",
  "__zod_globalRegistry",
  "regeneratorRuntime",
]);
const BUILT_IN = [
  Object,
  Function,
  Array,
  String,
  Number,
  Boolean,
  Symbol,
  BigInt,
  Map,
  Set,
  WeakMap,
  WeakSet,
  Promise,
  RegExp,
  Date,
  Error,
];

const require = createRequire(import.meta.url);
const addons = (): string[] => Object.keys(require.cache).filter((path) => path.endsWith(".node"));

type Properties = Map<PropertyKey, PropertyDescriptor | undefined>;

function propertiesOf(owner: object): Properties {
  const keys = Reflect.ownKeys(owner).filter((key) => !LIBRARY_GLOBALS.has(key));
  return new Map(keys.map((key) => [key, Reflect.getOwnPropertyDescriptor(owner, key)]));
}

/** Node defines many globals by a getter, which gives way to the value on its first use. */
function isAsBefore(before: Properties, now: Properties): boolean {
  if (before.size !== now.size) return false;
  return [...now].every(([key, property]) => {
    const old = before.get(key);
    return old !== undefined && (old.get !== undefined || Object.is(old.value, property?.value));
  });
}

/** Of Node's own modules, those to which libraries add things. */
const NODE_MODULES = ["fs", "util", "events", "path", "crypto"];

/** Returns a function that says whether anything has since left a trace that another scenario could find. */
export function watchTraces(): () => boolean {
  const prototypes = BUILT_IN.map(({ prototype }) => prototype);
  const owners: object[] = [globalThis, process, console, Math, JSON, Reflect, ...BUILT_IN, ...prototypes];
  owners.push(...NODE_MODULES.map((name) => require(name)));
  const before = owners.map(propertiesOf);
  const addonsBefore = new Set(addons());
  return () =>
    addons().some((path) => !addonsBefore.has(path)) ||
    owners.some((owner, at) => !isAsBefore(before[at], propertiesOf(owner)));
}
