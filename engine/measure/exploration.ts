import { Audit } from "../audit/audit.js";
import { unmergedWarning } from "../audit/unmerged.js";
import { needsVetting, walkerFor } from "../audit/vet.js";
import { Deadline, TIMED_OUT, timeoutViolation } from "../play/deadline.js";
import { type Call, Game } from "../play/game.js";
import { shrink } from "../play/shrink.js";
import { faultKey, findKnown, type Violation, violationOf } from "../play/violation.js";
import type { AnyRules } from "../rules/rules.js";
import { BreadthFirstSearch, type SearchHooks } from "../search/breadth-first.js";
import { nothingReached, type Reached, type StateGraph } from "../search/graph.js";
import type { Reply } from "../search/parallel/helper.js";
import type { Pausing } from "../search/parallel/scheduler.js";
import { hit } from "../search/tally.js";
import { lineTo } from "../search/tree.js";
import { without } from "../util/data.js";
import { rangeViolations, rangeWarnings } from "./figures/samples.js";
import { MEASURES, type Measurement, stoppedMeasurement } from "./measurement.js";
import { DEFAULT_TIMEOUT_SECONDS, type Options, type Settings, settingsOf } from "./options.js";
import { sample } from "./sampler.js";

export interface RunOptions extends Omit<SearchHooks, "vet"> {
  /** Audits every state, not a sample. */
  thorough?: boolean;
  /** Keeps every edge and view, for a diff. */
  keepsGraph?: boolean;
  onCall?(call: Call): void;
  onAudit?(isWhole: boolean): void;
  /** Told before the first sample, and after each. */
  onSample?(done: number): void;
}

/** One scenario's search, audit and samples. It pauses only if it was given threads. */
export class Exploration {
  readonly game: Game;
  readonly search: BreadthFirstSearch;
  readonly deadline: Deadline;
  /** Once the search has run to its end. */
  graph: StateGraph | undefined;
  private readonly settings: Settings;
  private readonly reached: Reached;
  private readonly audit: Audit;
  private readonly steps: Pausing<Measurement>;

  constructor(
    rules: AnyRules,
    private readonly options: Options,
    private readonly run: RunOptions = {},
  ) {
    this.settings = settingsOf(options);
    const { maxDepth, maxBranch, maxStates, sequenceDepth, odds } = this.settings;
    const edgeDepth = odds || run.keepsGraph ? Infinity : sequenceDepth;
    const limits = { maxDepth: maxDepth ?? Infinity, maxBranch: maxBranch ?? Infinity, maxStates, edgeDepth };
    this.game = new Game(rules, options, run.onCall);
    this.reached = nothingReached(this.game, limits);
    this.audit = new Audit(this.game, this.reached, limits);
    const hooks = needsVetting(this.game.known) ? { ...run, threads: undefined, vet: this.audit.vet } : run;
    this.search = new BreadthFirstSearch(this.game, this.reached, limits, hooks);
    this.deadline = new Deadline(options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
    this.steps = this.measure();
  }

  /** Works until it has the measurement, or needs the replies to what it asked of its threads. */
  resume(replies: Reply[] = []): Measurement | undefined {
    const step = this.game.run(() => this.deadline.guard(() => this.steps.next(replies)));
    if (step === TIMED_OUT) return this.stop(timeoutViolation(this.game, this.deadline.seconds));
    return step.done ? step.value : undefined;
  }

  stop(...violations: Violation[]): Measurement {
    return stoppedMeasurement(this.settings, [...this.searchViolations(), ...violations]);
  }

  private searchViolations(): Violation[] {
    const faults = [...this.search.total.checks.faults.values()];
    return faults.map(({ fault, state }) => violationOf(fault, lineTo(this.reached.tree, state)));
  }

  private *measure(): Pausing<Measurement> {
    const { game, search, options, settings, run } = this;
    const graph = yield* search.run();
    const { faults } = search.total.checks;
    run.onAudit?.(!("isStopped" in graph) && graph.truncated.length === 0);
    const audited = this.audit.run(graph, search.total, run.thorough ?? false);
    for (const [key, hit] of audited.faults) if (hit.state < (faults.get(key)?.state ?? Infinity)) faults.set(key, hit);
    if ("isStopped" in graph) return this.stop();
    this.graph = graph;

    const walker = walkerFor(game);
    if (options.samples) run.onSample?.(0);
    const sampled = options.samples && sample(walker, options.samples, run.onSample);
    const violations = [
      ...this.searchViolations(),
      ...[...walker.violations.values()]
        .filter((violation) => !faults.has(faultKey(violation)))
        .map((violation) => shrink(walkerFor(game), violation))
        .map((violation) => ({ ...violation, message: `${violation.message}, in a sample` })),
      ...unreachedClasses(game, graph),
    ];
    const lines = {
      labels: sampled?.labels ?? new Set<string>(),
      covered: walker.covered,
      knownCounts: walker.knownCounts,
    };
    const played = { game, options, settings, graph, sampled, lines };
    const figures: Measurement = Object.assign({}, ...MEASURES.map(({ measure }) => measure(played)));
    const { samples, outcomes } = figures;
    if (samples) violations.push(...rangeViolations(samples));
    const warnings = [unmergedWarning(game, graph) ?? [], samples ? rangeWarnings(samples, Object.keys(outcomes)) : []];
    return { ...figures, auditedStates: audited.states, violations, warnings: warnings.flat() };
  }
}

/** Only a finished search can say that a class is unreachable. */
function unreachedClasses({ rules, known }: Game, { truncated, total }: StateGraph): Violation[] {
  if (truncated.length > 0) return [];
  return without(Object.keys(rules.sometimes ?? {}), total.states.sometimes.keys()).flatMap((check): Violation[] => {
    const entry = findKnown(known, check, undefined);
    if (entry >= 0) hit(total.checks.known, entry, 0);
    return entry >= 0 ? [] : [{ kind: "sometimes", check, message: `"${check}" is never reached in the whole game` }];
  });
}
