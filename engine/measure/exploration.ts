import { setTimeout as sleep } from "node:timers/promises";
import { Audit } from "../audit/audit.js";
import { auditClones } from "../audit/clones.js";
import { unmergedWarning } from "../audit/unmerged.js";
import { AUDITED_CHECKS, needsVetting, walkerFor } from "../audit/vet.js";
import { WaitingCheck } from "../audit/waiting.js";
import type { InstanceHasher } from "../hash/hash.js";
import { Deadline, TIMED_OUT, timeoutViolation } from "../play/deadline.js";
import { type Call, Game } from "../play/game.js";
import { shrink } from "../play/shrink.js";
import { faultKey, findKnown, type Violation, violationOf } from "../play/violation.js";
import type { AnyRules } from "../rules/rules.js";
import { BreadthFirstSearch, type SearchHooks } from "../search/breadth-first.js";
import { nothingReached, type Reached, type StateGraph, type Stopped } from "../search/graph.js";
import type { Reply } from "../search/parallel/helper.js";
import type { Pausing, Threads } from "../search/parallel/scheduler.js";
import { hit } from "../search/tally.js";
import { lineTo } from "../search/tree.js";
import { without } from "../util/data.js";
import { rangeViolations, rangeWarnings } from "./figures/samples.js";
import { mayHideLoops, repeatedStretch, StretchFinder } from "./loops/counters.js";
import { edgesWanted, prove } from "./loops/proofs.js";
import { addWarnings } from "./loops/warnings.js";
import { MEASURES, type Measurement, stoppedMeasurement } from "./measurement.js";
import { DEFAULT_TIMEOUT_SECONDS, type Options, type Settings, settingsOf } from "./options.js";
import { type SamplePlayer, sample } from "./sampler.js";

export interface RunOptions extends Omit<SearchHooks, "vet"> {
  /** Audits every state, not a sample. */
  thorough?: boolean;
  /** Keeps every edge and view, for a diff. */
  keepsGraph?: boolean;
  /** For rules that were audited when their baseline was recorded. */
  isAudited?: boolean;
  older?: OlderFormat;
  onCall?(call: Call): void;
  onAudit?(isWhole: boolean): void;
  /** Told before the first sample, and after each. */
  onSample?(done: number): void;
}

const PAUSE_MS = 20;
const IDLE_WARNING =
  "No move changes anything. If that is not the game, see that `apply` returns the new state, and that `view` shows what changes.";

/** How an older format measured. */
export interface OlderFormat {
  hash: InstanceHasher;
  playSample: SamplePlayer;
}

/** One scenario's search, audit and samples. It pauses only if it was given threads. */
export class Exploration {
  readonly game: Game;
  readonly deadline: Deadline;
  /** Once the search has run to its end. */
  graph: StateGraph | undefined;
  private waiting: WaitingCheck | undefined;
  private readonly settings: Settings;
  private readonly steps: Pausing<Measurement>;
  private attempt: { search: BreadthFirstSearch; reached: Reached; audit: Audit };

  constructor(
    rules: AnyRules,
    private readonly options: Options,
    private readonly run: RunOptions = {},
  ) {
    this.settings = settingsOf(options);
    this.game = new Game(rules, { ...options, olderHash: run.older?.hash }, run.onCall);
    this.attempt = this.prepare(!run.thorough && !run.older, run.threads);
    this.deadline = new Deadline(options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
    this.steps = this.measure();
  }

  /** The number of the state that the search is playing. */
  get current(): number {
    return this.attempt.search.current;
  }

  /** Works until it has the measurement, or needs the replies to what it asked of its threads. */
  resume(replies: Reply[] = []): Measurement | undefined {
    const step = this.game.run(() => this.deadline.guard(() => this.steps.next(replies)));
    if (step === TIMED_OUT) return this.stop(timeoutViolation(this.game, this.deadline.seconds));
    return step.done ? step.value : undefined;
  }

  /** Lets the event loop turn, and adds a violation if the engine goes on meanwhile. */
  async checkAfterPause(violations: Violation[]): Promise<void> {
    const { game, deadline, waiting } = this;
    if (!waiting?.isSuspect || violations.some(({ check }) => check === "waits")) return;
    await sleep(PAUSE_MS);
    const violation = game.run(() => deadline.guard(() => waiting.afterPause()));
    if (violation && violation !== TIMED_OUT) violations.push(violation);
  }

  stop(...violations: Violation[]): Measurement {
    const forbidden = this.searchViolations().filter((violation) => !this.game.allows(violation));
    return stoppedMeasurement(this.settings, [...forbidden, ...violations]);
  }

  private prepare(isQuick: boolean, threads?: Threads): Exploration["attempt"] {
    const { game, run } = this;
    const { maxDepth, maxBranch, maxStates, sequenceDepth, odds } = this.settings;
    const edgeDepth = odds || run.keepsGraph ? Infinity : sequenceDepth;
    const limits = {
      maxDepth: maxDepth ?? Infinity,
      maxBranch: maxBranch ?? Infinity,
      maxStates,
      edgeDepth,
      mostEdges: edgesWanted(game),
      isQuick,
    };
    const reached = nothingReached(game, limits);
    const audit = new Audit(game, reached, limits);
    const hooks = needsVetting(game.known) ? { ...run, threads: undefined, vet: audit.vet } : { ...run, threads };
    return { reached, audit, search: new BreadthFirstSearch(game, reached, limits, hooks) };
  }

  private searchViolations(): Violation[] {
    const { search, reached } = this.attempt;
    return [...search.total.checks.faults.values()].map(({ fault, state }) =>
      violationOf(fault, lineTo(reached.tree, state)),
    );
  }

  private *search(): Pausing<StateGraph | Stopped> {
    const result = yield* this.attempt.search.run();
    if (!("isStopped" in result && result.needsCare)) return result;
    // The threads hold what they found so far, so this one goes alone.
    this.attempt = this.prepare(false);
    return yield* this.attempt.search.run();
  }

  private *measure(): Pausing<Measurement> {
    const { game, options, settings, run } = this;
    const graph = yield* this.search();
    const { total } = this.attempt.search;
    const { faults } = total.checks;
    run.onAudit?.(!("isStopped" in graph) && graph.truncated.length === 0);
    // The audit also counts what `known` excuses.
    const skipsAudit = run.isAudited && game.known.length === 0 && !("isStopped" in graph);
    const audited = skipsAudit
      ? { faults: [], states: 0 }
      : this.attempt.audit.run(graph, total, run.thorough ?? false);
    for (const [key, hit] of audited.faults) if (hit.state < (faults.get(key)?.state ?? Infinity)) faults.set(key, hit);
    if ("isStopped" in graph) return this.stop();
    this.graph = graph;
    const isIdle = total.moves.count > 0 && total.moves.idle === total.moves.count;
    const proofs = prove(game, graph);
    const found = [
      ...this.searchViolations(),
      ...proofs.found,
      ...(run.older || skipsAudit ? [] : this.auditEngine(graph, isIdle)),
    ];
    const violations = found.filter((violation) => !game.allows(violation));

    const inPlace = !run.older;
    const finder = new StretchFinder();
    const walker = walkerFor(game, { inPlace, onView: finder.onView });
    if (options.samples) run.onSample?.(0);
    const sampled = options.samples && sample(walker, options.samples, run.onSample, run.older?.playSample);
    for (const violation of walker.violations.values()) {
      if (faults.has(faultKey(violation))) continue;
      const short = shrink(walkerFor(game, { inPlace }), violation);
      violations.push({ ...short, message: `${short.message}, in a sample` });
    }
    violations.push(...unreachedClasses(game, graph, sampled?.classes));
    const played = { game, options, settings, graph, sampled, proofs };
    const figures: Measurement = Object.assign({}, ...MEASURES.map(({ measure }) => measure(played)));
    const { samples, outcomes } = figures;
    if (samples) violations.push(...rangeViolations(samples));
    const warnings = [
      unmergedWarning(game, graph) ?? [],
      isIdle && violations.length === 0 ? IDLE_WARNING : [],
      samples ? rangeWarnings(samples, Object.keys(outcomes)) : [],
    ];
    const measurement = { ...figures, auditedStates: audited.states, violations, warnings: warnings.flat() };
    addWarnings(measurement, [...without(found, violations), ...walker.warnings.values()]);
    if (!run.older && !skipsAudit && violations.length === 0) addWarnings(measurement, this.hiddenLoops(graph, finder));
    return measurement;
  }

  private hiddenLoops(graph: StateGraph, finder: StretchFinder): Violation[] {
    const { game, run } = this;
    const isCut = graph.truncated.some((cause) => cause !== "branch");
    if (!mayHideLoops(game) || (!isCut && finder.stretches.size === 0)) return [];
    // None of this is fingerprinted, so the code that it runs does not count as played.
    run.onAudit?.(false);
    if (isCut) finder.walkSearch(game, graph);
    return finder.stretches.size > 0 ? repeatedStretch(game, [...finder.stretches.values()]) : [];
  }

  /** Looks for code that never runs, and for a `clone` that loses something. */
  private auditEngine(graph: StateGraph, isIdle: boolean): Violation[] {
    const { game, options, run } = this;
    const { faults, known } = graph.total.checks;
    if ([...faults.values()].some(({ fault }) => AUDITED_CHECKS.includes(fault.check))) return [];
    const depth = graph.truncated.length > 0 ? Math.max(graph.depth, options.samples?.depth ?? 0) : Infinity;
    this.waiting = new WaitingCheck(game, depth);
    const waits = isIdle ? this.waiting.whenIdle() : undefined;
    const misbehaves = [...faults.values()].some(({ fault }) => fault.kind === "misbehaviour");
    const loss = waits || misbehaves ? undefined : auditClones(game, graph, depth, run.thorough ?? false);
    const entry = loss ? findKnown(game.known, loss.check, loss.trace?.at(-1)) : -1;
    if (entry >= 0) hit(known, entry, 0);
    return [waits ?? (entry < 0 ? loss : undefined) ?? []].flat();
  }
}

/** Only a finished search can say that a class is unreachable. */
function unreachedClasses(
  { rules, known, starts }: Game,
  { truncated, total }: StateGraph,
  sampled: Iterable<string> = [],
): Violation[] {
  if (truncated.length > 0 || starts) return [];
  return without(Object.keys(rules.sometimes ?? {}), [...total.states.sometimes.keys(), ...sampled]).flatMap(
    (check): Violation[] => {
      const entry = findKnown(known, check, undefined);
      if (entry >= 0) hit(total.checks.known, entry, 0);
      return entry >= 0 ? [] : [{ kind: "sometimes", check, message: `"${check}" is never reached in the whole game` }];
    },
  );
}
