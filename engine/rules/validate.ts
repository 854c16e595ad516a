import { isObject, isPlain } from "../util/data.js";
import { nearest, RulegateError, suggest } from "../util/errors.js";
import { FORBIDDABLE, MISBEHAVIOURS } from "./misbehaviour.js";
import type { AnyRules } from "./rules.js";

const FUNCTIONS = ["outcome", "view", "key", "label", "chance", "player", "reward", "seenBy", "reload", "undo"];
const NAMED_FUNCTIONS = ["never", "sometimes", "alwaysReachable", "everyStep", "metrics", "bots"];
const OBSERVERS = [...FUNCTIONS, ...NAMED_FUNCTIONS, "alphabet", "domains", "covers", "refusesUnlisted"];

const isFunction = (value: unknown): boolean => typeof value === "function";
const isNameList = (value: unknown): boolean => Array.isArray(value) && value.every((name) => typeof name === "string");

function demand(condition: boolean, message: string): asserts condition {
  if (!condition) throw new RulegateError(message);
}

/** Whether a value has the shape of a part: `players: 2` is no misspelling of `player`. */
function couldBe(part: string, key: string, value: unknown): boolean {
  // A helper called `bot` or `boss` hides no check.
  if (part === "bots") return false;
  // Nor does one called `redo`, `load` or `seen`.
  if (["undo", "reload", "seenBy"].includes(part)) return key.toLowerCase().replace("_", "") === part.toLowerCase();
  if (part === "refusesUnlisted") return typeof value === "boolean";
  if (part === "alphabet") return Array.isArray(value);
  if (part === "domains" || part === "covers") return isPlain(value);
  return isFunction(value) || (NAMED_FUNCTIONS.includes(part) && isPlain(value));
}

/** Refuses a misspelt or misshapen part, which would otherwise be a check that silently never runs. */
export function validateParts(parts: unknown, at: string, required: string[], optional: string[] = []): void {
  demand(isObject(parts), `${at} must be an object with the functions ${required.join(", ")}.`);
  const keys = [...required, ...optional, ...OBSERVERS];
  for (const [key, value] of Object.entries(parts)) {
    if (keys.includes(key)) continue;
    // Other extra keys are harmless: rules may be a whole module, helpers included.
    const guess = nearest(key, keys);
    const isMisspelt =
      guess !== undefined &&
      (parts[guess] === undefined || NAMED_FUNCTIONS.includes(guess)) &&
      couldBe(guess, key, value);
    const holdsChecks = isPlain(value) && Object.keys(value).length > 0 && Object.values(value).every(isFunction);
    demand(!isMisspelt && !holdsChecks, `${at} has an unknown key "${key}". ${suggest(key, keys)}`);
  }
  for (const key of [...required, ...FUNCTIONS.filter((name) => parts[name] !== undefined)]) {
    demand(isFunction(parts[key]), `${at}.${key} must be a function.`);
  }
  const eachOf = (key: string, isValid: (value: unknown) => boolean, expected: string): void => {
    const record = parts[key] ?? {};
    // A Map, or a class instance with methods, has no entries to read, so its checks would never run.
    demand(
      isObject(record) && !Array.isArray(record) && (isPlain(record) || Object.keys(record).length > 0),
      `${at}.${key} must be an object that gives each name ${expected}.`,
    );
    for (const [name, value] of Object.entries(record)) {
      demand(isValid(value), `${at}.${key}[${JSON.stringify(name)}] must be ${expected}.`);
    }
  };
  for (const key of NAMED_FUNCTIONS) eachOf(key, isFunction, "a function");
  eachOf(
    "domains",
    (size) => (typeof size === "bigint" || Number.isInteger(size)) && Number(size) > 0,
    "a whole number above 0",
  );
  eachOf(
    "covers",
    (cover) => isObject(cover) && isNameList(cover.items) && isFunction(cover.uses),
    "{ items: string[], uses(before, action, after) }",
  );
  demand(typeof (parts.refusesUnlisted ?? false) === "boolean", `${at}.refusesUnlisted must be true or false.`);
  demand(parts.alphabet === undefined || isNameList(parts.alphabet), `${at}.alphabet must be an array of strings.`);
}

export function validateRules(rules: unknown, at = "rules"): asserts rules is AnyRules {
  demand(
    !isObject(rules) || "apply" in rules || !isObject(rules.default),
    `${at} is a module, not its default export. Write \`.default\` after it, or export the rules by name.`,
  );
  validateParts(rules, at, ["initial", "actions", "apply"]);
}

/** Every name that a `known` entry may give. */
export function checkNames(rules: AnyRules): string[] {
  return [...ownCheckNames(rules), ...MISBEHAVIOURS, ...FORBIDDABLE];
}

export function ownCheckNames({ never, everyStep, sometimes, alwaysReachable }: AnyRules): string[] {
  return Object.keys({ ...never, ...everyStep, ...sometimes, ...alwaysReachable });
}
