import { Audit } from "../audit/audit.js";
import { auditClones } from "../audit/clones.js";
import { auditPromises, untestedPromises } from "../audit/promises.js";
import { unmergedWarning } from "../audit/unmerged.js";
import { goalsOf } from "../lines/goals.js";
import { Walker } from "../lines/walker.js";
import { Deadline, playUntil, TIMED_OUT } from "../play/deadline.js";
import type { Source } from "../play/fault-list.js";
import type { Game } from "../play/game.js";
import { AUDITED_CHECKS } from "../play/known.js";
import type { Violation } from "../play/violation.js";
import { waitingViolation } from "../play/waiting.js";
import { BreadthFirstSearch, type SearchHooks } from "../search/breadth-first.js";
import { nothingReached, type StateGraph, type Stopped } from "../search/graph.js";
import type { Reply } from "../search/parallel/helper.js";
import type { Pausing } from "../search/parallel/scheduler.js";
import type { Tally } from "../search/tally.js";
import { compareText, sum, without } from "../util/data.js";
import { rangeViolations, rangeWarnings } from "./figures/samples.js";
import { reportHiddenLoops, StretchFinder } from "./loops/counters.js";
import { edgesWanted, isExcused, prove } from "./loops/proofs.js";
import { MEASURES, type Measures, stoppedMeasures } from "./measurement.js";
import { type Options, type Settings, secondsFor, settingsOf } from "./options.js";
import { type SamplePlayer, sample } from "./sampler.js";

export interface RunOptions extends Omit<SearchHooks, "vet"> {
  /** Audits every state, not a sample. */
  thorough?: boolean;
  /** Keeps every edge and view, for a diff. */
  keepsGraph?: boolean;
  /** For rules that were audited when their baseline was recorded. */
  isAudited?: boolean;
  /** Its limits are not the scenario's, so what it fails to reach says nothing. */
  isPartial?: boolean;
  playSample?: SamplePlayer;
  onAudit?(isWhole: boolean): void;
  /** Told before the first sample, and after each. */
  onSample?(done: number): void;
}

const IN_A_SAMPLE: Source = { text: "in a sample" };
/** Its lines have steps to spare, like those of any source, and need no word on who played them. */
const IN_THE_AUDIT: Source = { text: "" };
const IDLE_WARNING =
  "No move changes anything. If that is not the game, see that `apply` returns the new state, and that `view` shows what changes.";

/** One scenario's search, audit and samples. It pauses only if it was given threads. */
export class Exploration {
  readonly deadline: Deadline;
  /** Once the search has run to its end. */
  graph: StateGraph | undefined;
  samplePrints: number[] | undefined;
  /** What the search and the samples asked of the engine, at the least. It is the same with any number of threads. */
  moves = 0;
  private readonly settings: Settings;
  private readonly steps: Pausing<Measures>;
  private attempt: { search: BreadthFirstSearch; audit: Audit };

  constructor(
    readonly game: Game,
    private readonly options: Options,
    private readonly run: RunOptions = {},
  ) {
    this.settings = settingsOf(options);
    this.attempt = this.prepare(!run.thorough, run);
    this.deadline = new Deadline(secondsFor(options));
    this.steps = this.measure();
  }

  /** The number of the state that the search is playing. */
  get current(): number {
    return this.attempt.search.current;
  }

  /** Works until it has the measures, or needs the replies to what it asked of its threads. */
  resume(replies: Reply[] = []): Measures | undefined {
    const step = playUntil(this.game, this.deadline, () => this.steps.next(replies));
    if (step === TIMED_OUT) return stoppedMeasures(this.settings);
    return step.done ? step.value : undefined;
  }

  private prepare(isQuick: boolean, hooks: SearchHooks): Exploration["attempt"] {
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
    const vetting = game.faults.knows(AUDITED_CHECKS) && { threads: undefined, vet: audit.vet };
    return { audit, search: new BreadthFirstSearch(game, reached, limits, { ...hooks, ...vetting }) };
  }

  private *search(): Pausing<StateGraph | Stopped> {
    const result = yield* this.attempt.search.run();
    if (!("isStopped" in result && result.needsCare)) return result;
    // The threads hold what they found so far, so this one goes alone.
    this.attempt = this.prepare(false, { ...this.run, threads: undefined });
    return yield* this.attempt.search.run();
  }

  private *measure(): Pausing<Measures> {
    const { game, options, settings, run } = this;
    const { faults } = game;
    const graph = yield* this.search();
    const { total } = this.attempt.search;
    run.onAudit?.(!("isStopped" in graph) && graph.truncated.length === 0);
    const isAudited = (run.isAudited || run.isPartial) && !("isStopped" in graph);
    const audited = isAudited ? { auditedStates: 0 } : this.attempt.audit.run(graph, total, run.thorough ?? false);
    if ("isStopped" in graph) return stoppedMeasures(settings);

    this.graph = graph;
    const isIdle = total.moves.count > 0 && total.moves.idle === total.moves.count;
    if (isIdle && game.waiting.isSuspect)
      faults.add(waitingViolation("no move changes anything", game.waiting.lines[0]));
    const proofs = prove(game, graph);
    // The count of a known loss is a figure too.
    if (!isAudited || faults.knows(["lossy-clone"])) this.auditClones(graph);
    // Rules that misbehave otherwise would seem to break any promise.
    if (!isAudited && !this.misbehaves)
      faults.from(IN_THE_AUDIT, () => auditPromises(game, graph, run.thorough ?? false));

    const untested = this.misbehaves ? [] : faults.from(IN_THE_AUDIT, () => untestedPromises(game));

    const finder = new StretchFinder();
    const walker = new Walker(game, { inPlace: true, promises: {}, onView: finder.onView });
    const { samples: wanted } = options;
    if (wanted) run.onSample?.(0);
    const source = { ...IN_A_SAMPLE, isFurther: faults.source?.isFurther };
    const { moves } = game;
    const sampled = wanted && faults.from(source, () => sample(walker, wanted, run.onSample, run.playSample));
    this.moves = searchMoves(game, graph) + game.moves - moves;
    this.samplePrints = sampled?.linePrints;
    if (!run.isPartial) reportUnreached(game, graph, sampled?.classes.keys());

    const played = {
      game,
      options,
      settings,
      graph,
      sampled,
      proofs,
      untested,
      impossible: this.impossibleGoals(graph),
    };
    const figures: Measures = Object.assign({}, ...MEASURES.map(({ measure }) => measure(played)));
    const { samples, outcomes } = figures;
    for (const violation of samples && !run.isPartial ? rangeViolations(samples) : []) faults.add(violation);
    const warnings = [
      (!isAudited && unmergedWarning(game, graph)) || [],
      isIdle && faults.met === 0 ? IDLE_WARNING : [],
      untested.map((part) => `\`${part}\` was never put to the test on some random lines, so it may check nothing.`),
      samples ? rangeWarnings(samples, Object.keys(outcomes)) : [],
    ];
    // None of this is fingerprinted.
    if (!isAudited && faults.met === 0) game.aside(() => reportHiddenLoops(game, graph, finder));
    return { ...figures, ...audited, warnings: warnings.flat() };
  }

  /** The figures count moves of weight 0 like any other, so a second search finds what only they lead to. */
  private impossibleGoals(graph: StateGraph): string[] {
    if (!graph.total.moves.hasImpossible) return [];
    const goalsIn = ({ states, moves }: Tally): Set<string> =>
      goalsOf([
        ...[...states.outcomes.keys()].map((outcome) => ({ outcome })),
        {
          classes: [...states.sometimes.keys()],
          uses: Object.fromEntries([...moves.covered].map(([list, items]) => [list, [...items]])),
        },
      ]);
    const { search } = this.prepare(false, { skipsImpossible: true });
    this.game.aside(() => search.run().next());
    return without(goalsIn(graph.total), goalsIn(search.total)).sort(compareText);
  }

  private get misbehaves(): boolean {
    return this.game.faults.violations().some(({ violation }) => violation.kind === "misbehaviour");
  }

  private auditClones(graph: StateGraph): void {
    const { game, options, run } = this;
    // Rules that misbehave otherwise would make any clone look lossy.
    if (this.misbehaves) return;
    const depth = graph.truncated.length > 0 ? Math.max(graph.depth, options.samples?.depth ?? 0) : Infinity;
    const loss = game.faults.from(IN_THE_AUDIT, () => auditClones(game, graph, depth, run.thorough ?? false));
    if (loss && !isExcused(game, graph, loss, loss.trace?.at(-1))) game.faults.add(loss);
  }
}

function searchMoves({ triesCheaply }: Game, { total, starts }: StateGraph): number {
  // Without `clone`, each state takes its whole line.
  const lines = starts.slice(1).map((end, depth) => (end - starts[depth]) * depth);
  return Math.max(total.moves.count, triesCheaply ? 0 : sum(lines));
}

/** Only a finished search can say that a class is unreachable. */
function reportUnreached(game: Game, graph: StateGraph, sampled: Iterable<string> = []): void {
  if (graph.truncated.length > 0 || game.starts) return;
  for (const check of without(Object.keys(game.rules.sometimes ?? {}), [
    ...graph.total.states.sometimes.keys(),
    ...sampled,
  ])) {
    const violation: Violation = { kind: "sometimes", check, message: `"${check}" is never reached in the whole game` };
    if (!isExcused(game, graph, violation, undefined)) game.faults.add(violation);
  }
}
