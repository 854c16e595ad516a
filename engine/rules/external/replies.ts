import { z } from "zod";
import { isObject } from "../../util/data.js";

/** What an engine says of a state, and of the move that led to it. */
export interface StateReply {
  actions: string[];
  /** Beside `actions`. Each has `kind`, `name` and the bounds of its kind. */
  choices?: { kind: string; name: string }[] | null;
  view: unknown;
  seenBy?: object;
  outcome?: string | null;
  player?: string | number | null;
  /** In the order of `actions`, or by label. */
  weights?: (number | null)[] | Record<string, number> | null;
  reward?: number | null;
  key?: unknown;
  /** Whether the move drew random numbers. */
  drew?: boolean;
  /** The classes that the state is in, and the `everyStep` checks that the move failed. */
  never?: string[];
  sometimes?: string[];
  alwaysReachable?: string[];
  everyStep?: string[];
  metrics?: Record<string, number>;
  uses?: Record<string, string[]>;
}

export type MoveReply = StateReply | { illegal: true; changed?: string[] } | { error: string };

const names = z.array(z.string());

const runtimeSchema = z.object({
  name: z.string(),
  version: z.string().regex(/^[\w.+-]+$/),
  /** For Python: the folders of its script and of its virtual environment. */
  folder: z.string().optional(),
  environment: z.string().optional(),
});
/** With the program that starts the engine, which may be a tool such as uv. */
export type Runtime = z.infer<typeof runtimeSchema> & { program: string };

export const descriptionSchema = z.object({
  runtime: runtimeSchema.optional(),
  has: z.array(
    z.enum(["outcome", "player", "weights", "reward", "key", "drew", "seenBy", "reload", "undo", "refusesUnlisted"]),
  ),
  never: names.default([]),
  sometimes: names.default([]),
  alwaysReachable: names.default([]),
  everyStep: names.default([]),
  metrics: names.default([]),
  bots: names.default([]),
  covers: z.record(z.string(), names).default({}),
  /** A print of each check's code, by its kind and name. */
  code: z.record(z.string(), z.record(z.string(), z.string())).default({}),
  /** Whether it drew random numbers as it was loaded. */
  drewOnLoad: z.boolean().default(false),
});
export type Description = z.infer<typeof descriptionSchema>;

const numbersByFile = z.record(z.string(), z.array(z.int().min(0))).default({});

export const coverageSchema = z.object({
  /** Each file that was loaded or read, once. Code has its lines that can run in play, and its number of branches. */
  files: z
    .record(z.string(), z.object({ lines: z.array(z.int()).optional(), branches: z.int().min(0).optional() }))
    .default({}),
  /** What ran since the last such reply. */
  lines: numbersByFile,
  branches: numbersByFile,
});
export type EngineCoverage = z.infer<typeof coverageSchema>;

const LONG_INTEGER = /[:,[\s-]\d{16}/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;
const EXACT = "\0number";

/** JSON, in which an integer past 2^53 is a bigint, and NaN and Infinity may stand as Python writes them. */
export function parseReply(line: string): Record<string, unknown> {
  try {
    if (!LONG_INTEGER.test(line)) return JSON.parse(line);
  } catch {
    // The slow way reads more, and throws if that is not enough.
  }
  const isPlain = (token: string): boolean =>
    /^-?\d+$/.test(token) ? Number.isSafeInteger(Number(token)) : !/^-?[IN]/.test(token);
  const marked = line.replace(TOKEN, (token) => (isPlain(token) ? token : JSON.stringify({ [EXACT]: token })));
  return JSON.parse(marked, (_key, value) => {
    const token = isObject(value) ? value[EXACT] : undefined;
    return typeof token !== "string" ? value : /\d/.test(token) ? BigInt(token) : Number(token);
  });
}

const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === "string");
const LISTS = ["never", "sometimes", "alwaysReachable", "everyStep"] as const;

/** What is wrong with the reply to a move, if anything. It is written out, since it runs for every move. */
export function faultOf(reply: unknown): string | undefined {
  if (!isObject(reply)) return "it is no object";
  if (reply.illegal === true || typeof reply.error === "string") return undefined;
  const { actions, choices, view, outcome, player, weights, reward, uses } = reply;
  if (!isTexts(actions)) return "`actions` must be a list of strings";
  if (choices && !(Array.isArray(choices) && choices.every(isObject))) return "`choices` must be a list of objects";
  if (view === undefined) return "`view` is missing";
  if (typeof (outcome ?? "") !== "string") return "`outcome` must be a string or null";
  if (isObject(player)) return "`player` must be a name";
  if (typeof (reward ?? 0) !== "number") return "`reward` must be a number, within 2^53 if it is whole";
  if (weights !== undefined && weights !== null) {
    const labels = actions as string[];
    const fits = Array.isArray(weights)
      ? weights.length === labels.length
      : labels.every((label) => Object.hasOwn(weights, label));
    if (!fits) return "`weights` must hold a number for each action";
  }
  for (const list of LISTS)
    if (reply[list] !== undefined && !isTexts(reply[list])) return `\`${list}\` must be a list of names`;
  return uses === undefined || (isObject(uses) && Object.values(uses).every(isTexts))
    ? undefined
    : "`uses` must give each list its items";
}
