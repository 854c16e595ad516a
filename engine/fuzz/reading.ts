import { hashText } from "../hash/hash.js";
import { after, playOn } from "../lines/fork.js";
import { type PrintedStep, walkPrinting } from "../lines/stored-line.js";
import type { Chooser, Step, Walker } from "../lines/walker.js";
import type { Stepped } from "../play/deadline.js";
import { type Line, lineWith } from "../play/line.js";
import { causeOf, type Deed, type Feature, FeatureReader, pairFeature, startFeatures } from "./features.js";
import { isUnusual, notePlay } from "./habits.js";
import { notePlayed } from "./styles.js";
import { type FuzzResult, type FuzzTask, LONGEST_LINE } from "./task.js";
import { isDropped, type KeptLine } from "./witnesses.js";

/** A start's values come into play in their own time, so a line that is kept for one gets a few steps. */
const STEPS_FOR_A_START = 16;

export interface Played extends KeptLine {
  fork?: number;
  isFresh: boolean;
  /** It ends at a violation, so nothing is gained by going on from it. */
  isFaulty: boolean;
  /** The fingerprint of its last state. */
  print: string;
}

/** Plays the lines of a task, reads their features but for branches, and counts them into its result. */
export class LineReader {
  readonly features: FeatureReader;
  /** How often each word was played, in this task too. */
  readonly plays: Map<number, number>;

  constructor(
    private readonly walker: Walker,
    private readonly task: FuzzTask,
    private readonly result: FuzzResult,
  ) {
    this.features = new FeatureReader(walker);
    this.plays = new Map(task.plays);
  }

  /** Plays on from a line, and reads the new steps. `states` are those of the line, if they were kept. */
  *play(from: Line, choose: Chooser, states?: unknown[]): Stepped<Played> {
    const { walker, result, task } = this;
    const { faults } = walker.game;
    const kept = from.labels.length;
    const features = new Map<Feature, number>();
    const add = (feature: Feature, depth = walker.depth): void => {
      if (!features.has(feature) && task.knowledge.depths.get(feature) !== null && !isDropped(task.knowledge, feature))
        features.set(feature, depth);
    };
    const stepsBefore = result.steps;
    let [width, met, isFaulty] = [0, faults.met, false];
    const measuring: Chooser = () => {
      this.noteKnown();
      isFaulty = faults.met !== met && walker.refused.size === 0;
      const label = isFaulty ? undefined : choose(walker);
      met = faults.met;
      if (label !== undefined && walker.refused.size === 0) width += walker.listedCount;
      return label;
    };
    const prints: string[] = [];
    const steps = task.printsLines
      ? stepsOf(walkPrinting(walker, { ...from, tries: [] }, after(from.labels, measuring)), prints)
      : playOn(walker, { line: from, state: states?.pop() }, measuring);
    const earlier = new Map<boolean, number>();
    for (const step of steps) {
      states?.push(walker.state);
      const isNew = walker.depth > kept;
      const deed =
        walker.depth >= kept && this.features.read(isNew ? step : undefined, isNew || kept === 0 ? add : () => {});
      if (deed) this.readPair(deed, earlier.get(deed.cause.isItem), kept === 0, add);
      if (step) {
        // An item follows the latest item, whatever prompts lie between them.
        const { id, isItem } = deed ? deed.cause : causeOf(step);
        earlier.set(false, id).set(isItem, id);
        for (const plays of isNew ? [this.plays, result.plays] : [])
          notePlayed(this.features.wordsOf(step.label), plays);
        result.steps++;
      }
      yield;
    }
    this.noteKnown();
    const { line, depth, outcome, print } = walker;
    if (kept === 0) for (const feature of startFeatures(line.start)) add(feature, Math.min(depth, STEPS_FOR_A_START));
    if (task.printsLines) prints.push(walker.listedPrint());
    if (task.printsLines) result.printed.push({ ...line, tries: [], prints, print: hashText(prints) });
    this.count(kept === 0, result.steps === stepsBefore);
    isFaulty ||= faults.met !== met;
    return {
      line,
      features,
      news: [],
      width: width / Math.max(1, depth - kept),
      outcome,
      print,
      isFresh: kept === 0,
      isFaulty,
    };
  }

  private count(isFresh: boolean, isEmpty: boolean): void {
    const { result, walker } = this;
    result.lines++;
    if (isFresh) result.freshLines++;
    if (walker.outcome !== undefined) result.ended++;
    else if (walker.depth >= LONGEST_LINE) result.endless++;
    // A line that makes no step must still use the budget up.
    if (isEmpty) [result.steps, result.emptyLines] = [result.steps + 1, result.emptyLines + 1];
  }

  private readPair(
    { cause, gains }: Deed,
    first: number | undefined,
    isFresh: boolean,
    add: (pair: Feature) => void,
  ): void {
    const { knowledge, given } = this.task;
    const habit = knowledge.habits.get(cause.id);
    // Forks play the same states again and again, and the rows of a corpus were chosen for what is unusual.
    const isRow = given !== undefined && given.kind !== "recorded";
    if (isFresh && !isRow) notePlay(this.result.deeds, knowledge.habits, cause.id, gains);
    if (first === undefined) return;
    const pair = pairFeature(first, cause.id);
    if (habit ? isUnusual(habit, gains) : isRow && gains.size > 0) add(pair);
    else if (habit && knowledge.depths.has(pair)) this.result.droppedPairs.add(pair);
  }

  /** Keeps the line as it stands for each `known` entry that has just fired for the first time. */
  private noteKnown(): void {
    const { walker, result } = this;
    const { fired } = walker.game.faults;
    if (fired.size === result.known.size) return;
    const known = [...walker.refused].slice(-1);
    for (const name of fired.keys())
      if (!result.known.has(name))
        result.known.set(name, { ...lineWith(walker.line), ...(known.length > 0 && { known }) });
  }
}

function* stepsOf(printed: Iterable<PrintedStep>, prints: string[]): Generator<Step | undefined> {
  for (const { step, choices, state } of printed) {
    prints.push(choices + state);
    yield step;
  }
}
