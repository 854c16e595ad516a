import { createRequire } from "node:module";
import { types } from "node:util";
import { isProjectFile, OWN_FOLDER } from "../../coverage/project-files.js";
import { isObject } from "../../util/data.js";
import { otherKeysOf } from "../../util/values.js";
import { Closures } from "./closures.js";

// The evidence that lets one import serve many scenarios. Play can write only to what its scenario reaches: objects, and
// the variables that functions close over. All of that is recorded before play, and compared after it.

const [MOST_FUNCTIONS, MOST_VALUES] = [3000, 500_000];
const PLAIN_KINDS =
  /^\[object (Object|Array|Map|Set|Date|RegExp|Error|Module|URL|ArrayBuffer|\w+\d+(Clamped)?Array|\w*Function)\]$/;
const PRIVATE_FIELD = /^class\b.*[\s;{}]#[\p{L}_$]/su;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const ASSIGNED =
  /(?<![.\w$])([\p{L}_$][\p{L}\p{N}_$]*)[\s)]*(?:[-+*/%&|^?<>]{0,3}=(?![=>])|\+\+|--|(?:of|in)\b)|(?:\+\+|--)[\s(]*([\p{L}_$][\p{L}\p{N}_$]*)/gu;
/** With these, any name in the text may be assigned to. A comment may stand between a name and its operator. */
const ASSIGNS_ANY = /[\]}]\s*(?:=(?![=>])|of\b|in\b)|\/[/*]/;

interface Recorded {
  /** What it holds itself. */
  values: unknown[];
  /** What it reaches besides. */
  hidden: unknown[];
  /** For a function that may assign to variables outside it: their values. */
  variables?: unknown[];
}

/** All that can be read of an object without running its code. */
function valuesOf(object: object): unknown[] {
  const values: unknown[] = [Object.getPrototypeOf(object), Object.isExtensible(object)];
  if (ArrayBuffer.isView(object))
    return [...values, object.buffer, ...otherKeysOf(object).map((key) => Reflect.get(object, key))];
  for (const key of Reflect.ownKeys(object)) {
    const { value, get, set, writable, enumerable } = Object.getOwnPropertyDescriptor(
      object,
      key,
    ) as PropertyDescriptor;
    values.push(key, get ?? value, set ?? writable, enumerable);
  }
  if (types.isMap(object)) for (const entry of Map.prototype.entries.call(object)) values.push(...entry);
  else if (types.isSet(object)) for (const item of Set.prototype.values.call(object)) values.push(item);
  else if (types.isArrayBuffer(object)) values.push(Buffer.from(object).toString("latin1"));
  else if (types.isDate(object) || object instanceof URL) values.push(object.toJSON());
  return values;
}

const areSame = (one: unknown[], other: unknown[]): boolean =>
  one.length === other.length && one.every((value, at) => Object.is(value, other[at]));
const isReference = (value: unknown): value is object => isObject(value) || typeof value === "function";
const sourceOf = (code: unknown): string => Function.prototype.toString.call(code);

/** What new modules would share too. */
function isBuiltIn(object: object): boolean {
  const maker = Object.getOwnPropertyDescriptor(object, "constructor")?.value;
  const isPrototype =
    typeof maker === "function" && maker.prototype === object && sourceOf(maker).includes("[native code]");
  return isPrototype || BUILT_IN.has(object);
}

const BUILT_IN = new Set<unknown>([globalThis, Math, JSON, Reflect, console, process, URL.prototype]);
for (const maker of [function* () {}, async function* () {}])
  BUILT_IN.add(Object.getPrototypeOf(maker.prototype)).add(Object.getPrototypeOf(maker));

const require = createRequire(import.meta.url);
for (const name of ["assert", "crypto", "events", "fs", "os", "path", "url", "util"])
  BUILT_IN.add(require(`node:${name}`));

/** Tells whether playing a scenario left the modules of one import as they were. */
export class ModuleState {
  private readonly closures = new Closures();
  private readonly records = new WeakMap<object, Recorded>();
  /** What the scenario that is being played reaches. Undefined if not all of that can be seen. */
  private reached: Set<object> | undefined;

  /** Call it before the scenario is played. */
  record(scenario: object): void {
    const reached = new Set([scenario]);
    let [functions, values] = [0, 0];
    this.reached = undefined;
    for (const object of reached) {
      const isNew = !this.records.has(object);
      const recorded = this.records.get(object) ?? this.read(object);
      functions += Number(isNew && typeof object === "function");
      values += recorded?.values.length ?? 0;
      if (!recorded || functions > MOST_FUNCTIONS || values > MOST_VALUES) return;
      this.records.set(object, recorded);
      for (const list of [recorded.values, recorded.hidden])
        for (const value of list)
          if (isReference(value) && (types.isProxy(value) || !isBuiltIn(value))) reached.add(value);
    }
    this.reached = reached;
  }

  get isUnchanged(): boolean {
    for (const object of this.reached ?? []) {
      const { values, variables } = this.records.get(object) as Recorded;
      if (values.length > 0 && !areSame(values, valuesOf(object))) return false;
      if (variables && !areSame(variables, variablesOf(this.closures.of(object).scopes))) return false;
    }
    return this.reached !== undefined;
  }

  close(): void {
    this.closures.close();
  }

  /** Undefined for what may hold state that cannot be read, such as a WeakMap, an iterator or a private field. */
  private read(object: object): Recorded | undefined {
    if (types.isProxy(object) || isOpaque(object) || (Array.isArray(object) && object.length > MOST_VALUES / 4))
      return undefined;
    if (typeof object !== "function") return { values: valuesOf(object), hidden: [] };
    const { url, scopes, bound } = this.closures.of(object);
    // tsx writes names beyond ASCII as escapes.
    const source = sourceOf(object).replace(/\\u\{?([\da-f]{4,6}(?=\})|[\da-f]{4})\}?/gi, (_, code) =>
      String.fromCodePoint(Math.min(0x10ffff, Number.parseInt(code, 16))),
    );
    const isOwn = url.startsWith(OWN_FOLDER);
    if (PRIVATE_FIELD.test(source)) return undefined;
    // `require` leads to modules that no variable holds.
    if (url.startsWith("node:") && "cache" in object) return undefined;
    if (url.startsWith("node:") || (url === "" && !bound[0])) return { values: [], hidden: [] };
    // A package's own variables are shared by new modules too.
    const isPackage = url !== "" && !isProjectFile(url);
    const seen = scopes.filter(({ isModule }) => !(isPackage && isModule));
    const names = new Set(source.match(NAME));
    if (names.has("eval")) return undefined;
    const hidden = seen
      .flatMap(({ variables }) =>
        Object.entries(variables).flatMap(([name, value]) => (names.has(name) ? [value] : [])),
      )
      // rulegate's adapters keep what they know of each game in WeakMaps, which no other scenario can ask.
      .filter((value) => !(isOwn && types.isWeakMap(value)));
    const assigned = ASSIGNS_ANY.test(source)
      ? [...names]
      : [...source.matchAll(ASSIGNED)].map(([, one, other]) => one ?? other);
    const assigns = !isOwn && assigned.some((name) => seen.some(({ variables }) => Object.hasOwn(variables, name)));
    return {
      values: valuesOf(object),
      hidden: [...hidden, ...bound],
      ...(assigns && { variables: variablesOf(scopes) }),
    };
  }
}

function isOpaque(object: object): boolean {
  const tests = [
    types.isWeakMap,
    types.isWeakSet,
    types.isPromise,
    types.isGeneratorObject,
    types.isMapIterator,
    types.isSetIterator,
    types.isExternal,
  ];
  return tests.some((test) => test(object)) || !PLAIN_KINDS.test(Object.prototype.toString.call(object));
}

function variablesOf(scopes: { variables: object }[]): unknown[] {
  return scopes.flatMap(({ variables }) => Object.values(variables));
}
