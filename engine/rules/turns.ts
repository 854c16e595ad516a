import { compareText } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { grouped } from "../util/text.js";
import { canonicalText, defaultLabel } from "../util/values.js";
import type { DraftCount } from "./drafting.js";
import { Misbehaviour } from "./misbehaviour.js";
import { ILLEGAL, type Illegal } from "./rules.js";

export interface DraftRules<Board, Draft, Pick> {
  /** An empty draft. */
  begin(board: Board): Draft;
  /** The picks that may come next. It is not asked about a complete draft. */
  picks(board: Board, draft: Draft): readonly Pick[];
  /** A longer draft, or ILLEGAL. It must leave the board and the draft as they were. */
  pick(board: Board, draft: Draft, choice: Pick): NoInfer<Draft> | Illegal;
  isComplete(board: Board, draft: Draft): boolean;
  /** The next board. */
  commit(board: Board, draft: Draft): NoInfer<Board> | Illegal;
  /** Equal for drafts that are the same turn so far, whatever the order of their picks. Default: the draft. */
  draftKey?(draft: Draft, board: Board): unknown;
  /** A pick's stable name. Default: the pick if it is a string, or else its canonical text. */
  label?(choice: Pick, board: Board, draft: Draft): string;
  /** Says that `commit` itself refuses unfinished drafts and finished games, which the gate then tries. */
  guarded?: boolean;
}

/** A complete draft, and the first list of picks that builds it. */
export interface Turn<Draft> {
  readonly draft: Draft;
  readonly picks: readonly string[];
}

export interface NextDraft<Draft> {
  label: string;
  draft: Draft;
}

/** What lies at and below one draft, over every order of picks. */
type Subtree = Omit<DraftCount, "picksPerTurn">;

const COMPLETE: Subtree = { drafts: 0n, deadEnds: 0n, pickOrders: 1n, deadEnd: undefined };
const DEAD_END: Subtree = { drafts: 1n, deadEnds: 1n, pickOrders: 0n, deadEnd: [] };

type DraftKey = string | number;

export function draftKeyOf<Board, Draft, Pick>(
  game: DraftRules<Board, Draft, Pick>,
  board: Board,
  draft: Draft,
): DraftKey {
  const identity = game.draftKey ? game.draftKey(draft, board) : draft;
  if (typeof identity === "number" && !Number.isNaN(identity)) return identity;
  return typeof identity === "string" ? `"${identity}` : canonicalText(identity);
}

/** The drafts one pick longer, in label order. Given the draft's key, it checks that the draft is left as it was. */
export function nextDrafts<Board, Draft, Pick>(
  game: DraftRules<Board, Draft, Pick>,
  board: Board,
  draft: Draft,
  key?: DraftKey,
): NextDraft<Draft>[] {
  const next: NextDraft<Draft>[] = [];
  for (const choice of game.picks(board, draft)) {
    const label = game.label ? game.label(choice, board, draft) : defaultLabel(choice);
    const longer = game.pick(board, draft, choice);
    if (longer === undefined) throw new Misbehaviour("bad-result", `\`pick\` returned undefined for ${label}`);
    if (longer === ILLEGAL) continue;
    if (longer === draft && typeof draft === "object") {
      throw new Misbehaviour(
        "mutation",
        `\`pick\` returned the draft that it was given, not a longer one, for ${label}`,
      );
    }
    next.push({ label, draft: longer as Draft });
  }
  if (key !== undefined && draftKeyOf(game, board, draft) !== key) {
    throw new Misbehaviour("mutation", "`picks` or `pick` changed the draft that it was given");
  }
  return next.sort((a, b) => compareText(a.label, b.label));
}

/** Holds a guarded game to its word. */
export function demandRefusal<Board, Draft, Pick>(
  game: DraftRules<Board, Draft, Pick>,
  board: Board,
  draft: Draft,
  what: () => string,
): void {
  try {
    if (game.commit(board, draft) === ILLEGAL) return;
  } catch {
    return;
  }
  throw new Misbehaviour("unguarded-commit", `\`commit\` accepted ${what()}`);
}

export function unfinished(picks: readonly string[]): string {
  return picks.length > 0 ? `the unfinished draft "${picks.join(" ")}"` : "an empty draft";
}

/** Any one turn from a board, without the cost of finding them all. */
export function firstTurn<Board, Draft, Pick>(
  game: DraftRules<Board, Draft, Pick>,
  board: Board,
): Turn<Draft> | undefined {
  const seen = new Set<DraftKey>();
  const open: Turn<Draft>[] = [{ draft: game.begin(board), picks: [] }];
  for (let turn = open.pop(); turn && seen.size < LIMITS.draftsPerTurn; turn = open.pop()) {
    const { draft, picks } = turn;
    if (game.isComplete(board, draft)) return turn;
    const key = draftKeyOf(game, board, draft);
    if (seen.has(key) || picks.length >= LIMITS.picksPerTurn) continue;
    seen.add(key);
    for (const next of nextDrafts(game, board, draft).reverse()) {
      open.push({ draft: next.draft, picks: [...picks, next.label] });
    }
  }
  return undefined;
}

/** Every turn from a board, by backtracking. DraftRules with one key are expanded once. */
export function findTurns<Board, Draft, Pick>(
  game: DraftRules<Board, Draft, Pick>,
  board: Board,
): { turns: Turn<Draft>[]; count: DraftCount } {
  const turns: Turn<Draft>[] = [];
  const picks: string[] = [];
  const subtrees = new Map<DraftKey, Subtree | "open">();

  const visit = (draft: Draft): Subtree => {
    const key = draftKeyOf(game, board, draft);
    const known = subtrees.get(key);
    if (known === "open" || picks.length > LIMITS.picksPerTurn) {
      const line = picks.slice(0, 20).join(" ");
      throw new Misbehaviour(
        "bad-result",
        `a turn can go on forever: the picks "${line}" do not make the draft longer, or do not change its \`draftKey\``,
      );
    }
    if (known && (known === COMPLETE) !== game.isComplete(board, draft)) {
      const message = `\`draftKey\` is the same for a complete draft and an unfinished one, after "${picks.join(" ")}"`;
      throw new Misbehaviour("coarse-key", message);
    }
    if (known) return known;
    if (subtrees.size >= LIMITS.draftsPerTurn) {
      const most = grouped(LIMITS.draftsPerTurn);
      throw new RulegateError(`One turn has more than ${most} drafts. Give a \`draftKey\`, or explore by: "pick".`);
    }
    subtrees.set(key, "open");
    const subtree = expand(draft, key);
    subtrees.set(key, subtree);
    return subtree;
  };

  const expand = (draft: Draft, key: DraftKey): Subtree => {
    if (game.isComplete(board, draft)) {
      turns.push({ draft, picks: [...picks] });
      return COMPLETE;
    }
    if (game.guarded) demandRefusal(game, board, draft, () => unfinished(picks));
    const next = nextDrafts(game, board, draft, key);
    if (next.length === 0 && picks.length > 0) return DEAD_END;
    const total: Subtree = { drafts: picks.length > 0 ? 1n : 0n, deadEnds: 0n, pickOrders: 0n, deadEnd: undefined };
    for (const step of next) {
      picks.push(step.label);
      const below = visit(step.draft);
      picks.pop();
      total.drafts += below.drafts;
      total.deadEnds += below.deadEnds;
      total.pickOrders += below.pickOrders;
      if (below.deadEnd && (!total.deadEnd || below.deadEnd.length + 1 < total.deadEnd.length)) {
        total.deadEnd = [step.label, ...below.deadEnd];
      }
    }
    return total;
  };

  const subtree = visit(game.begin(board));
  return { turns, count: { ...subtree, picksPerTurn: turns.map((turn) => turn.picks.length) } };
}
