import { RulegateError } from "../../util/errors.js";
import { HINTS, type HintedRules } from "../hints.js";
import { IN_PLACE, type MutableRules } from "../in-place.js";
import { liftObservers } from "../lift.js";
import type { AnyRules, Observers, Rules } from "../rules.js";
import { validateParts } from "../validate.js";
import { Engine, engineOf } from "./engine.js";
import type { EngineState } from "./games.js";
import type { Description, StateReply } from "./replies.js";

/** Its checks and other parts see the engine's view. Its actions are labels. */
export interface ExternalEngine<View> extends Omit<Observers<View, string>, "label"> {
  /** The program and its arguments. It is started in the config's folder, without a shell. */
  command: readonly string[];
  /** A command that makes the program. It runs once for each version of the rules. */
  build?: readonly string[];
}

/** Adapts an engine that runs in another process, and answers the protocol of docs/reference/protocol.md. */
// biome-ignore lint/suspicious/noExplicitAny: a view is JSON of the engine's own making, unless its type is given
export function external<View = any>(options: ExternalEngine<View>): Rules<unknown, string> {
  validateParts(options, "external(…)", [], ["command", "build"]);
  for (const part of ["command", "build"] as const) {
    const words: unknown = options[part];
    const isValid = Array.isArray(words) && !!words[0] && words.every((word) => typeof word === "string");
    if (!isValid && (words !== undefined || part === "command"))
      throw new RulegateError(
        `external(…).${part} must list the program and its arguments, as in ["python3", "engine.py"].`,
      );
  }
  if ("label" in options) throw new RulegateError("external(…) takes no `label`: the engine's actions are its labels.");
  for (const part of ["reload", "undo"])
    if (part in options)
      throw new RulegateError(`external(…) takes no \`${part}\`: only the engine can do that to its game.`);
  const engine = new Engine(options.command, options.build);
  const rules: MutableRules<EngineState, string> & HintedRules = {
    ...liftObservers(options, ({ reply }: EngineState) => reply.view as View),
    initial: (start) => engine.start(start),
    actions: (state) => state.actions as string[],
    apply: (state, label) => engine.play(state, label),
    [HINTS]: engine,
  };
  rules[IN_PLACE] = {
    replaces: rules.apply,
    get clone() {
      return engine.can.copy ? () => undefined : undefined;
    },
    apply: (state, label) => engine.play(state, label, true),
    keepsState: true,
  };
  return rules as Rules<unknown, string>;
}

const connected = new WeakSet<AnyRules>();

/** Gives external rules the parts that their engine has. Other rules stay as they are. */
export function connect(rules: AnyRules, timeoutSeconds: number, random?: { seed: number }): void {
  const engine = engineOf(rules);
  engine?.open(timeoutSeconds, random?.seed);
  if (!engine || connected.has(rules)) return;
  connected.add(rules);
  const { has = ["outcome", "player", "weights", "reward"] as Description["has"], covers = {} } =
    engine.description ?? {};
  const own = rules as Rules<EngineState, string>;
  if (has.includes("outcome")) own.outcome ??= ({ reply }) => reply.outcome ?? undefined;
  if (has.includes("player")) own.player ??= ({ reply }) => (reply.player ?? undefined) as string;
  if (has.includes("weights")) own.chance ??= ({ reply }, label) => weightIn(reply, label);
  if (has.includes("reward")) own.reward ??= afterStep(({ reward }) => (reward ?? undefined) as number);
  if (has.includes("key")) own.key ??= ({ reply }) => reply.key;
  if (has.includes("seenBy")) own.seenBy ??= ({ reply }) => reply.seenBy as object;
  if (has.includes("refusesUnlisted")) own.refusesUnlisted ??= true;
  if (has.includes("undo")) own.undo = (state) => engine.restore(state, "undo");
  if (has.includes("reload")) own.reload = (state) => engine.restore(state, "reload") as EngineState;

  /** Gives the rules the engine's parts of one kind, each made from its name. */
  const add = (kind: keyof Description & keyof AnyRules, names: string[], partOf: (name: string) => unknown): void => {
    const twice = names.find((name) => Object.hasOwn(own[kind] ?? {}, name));
    if (twice !== undefined) throw new RulegateError(`Both the engine and the config have "${twice}" in \`${kind}\`.`);
    Object.assign(own, { [kind]: { ...own[kind], ...Object.fromEntries(names.map((name) => [name, partOf(name)])) } });
  };
  const { everyStep = [], metrics = [], bots = [] } = engine.description ?? {};
  for (const kind of ["never", "sometimes", "alwaysReachable"] as const) {
    const names = engine.description?.[kind] ?? [];
    add(kind, names, (name) => (state: EngineState) => state.reply[kind]?.includes(name) ?? false);
  }
  add("everyStep", everyStep, (name) => afterStep((reply) => !reply.everyStep?.includes(name)));
  add("metrics", metrics, (name) => (state: EngineState) => state.reply.metrics?.[name]);
  add("bots", bots, (name) => (state: EngineState, labels: string[]) => engine.askBot(state, name, labels));
  add("covers", Object.keys(covers), (list) => ({
    items: covers[list],
    uses: afterStep((reply) => reply.uses?.[list]),
  }));
}

/** An engine tells of a move in its reply about the state after it. */
function afterStep<Result>(read: (reply: StateReply) => Result) {
  return (_before: unknown, _label: string, after: EngineState): Result => read(after.reply);
}

function weightIn({ weights, actions }: StateReply, label: string): number | undefined {
  return (Array.isArray(weights) ? weights[actions.indexOf(label)] : weights?.[label]) ?? undefined;
}
