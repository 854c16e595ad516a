import { isPlain, mapRecord } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { isSame } from "../util/values.js";
import { DRAFTING, type DraftCount, type StagedRules } from "./drafting.js";
import { liftObservers } from "./lift.js";
import { ILLEGAL, isNoState, type Observers, type Rules } from "./rules.js";
import {
  type DraftRules,
  demandRefusal,
  draftKeyOf,
  findTurns,
  firstTurn,
  type NextDraft,
  nextDrafts,
  type Turn,
  unfinished,
} from "./turns.js";
import { validateParts } from "./validate.js";

type BoardParts<Board> = Pick<Rules<Board, never>, "initial" | "reload" | "undo">;

/** A game whose turns are made of picks. Checks see boards, and a step is a whole turn, with its draft as the action. */
export interface StagedGame<Board, Draft, Pick>
  extends DraftRules<Board, Draft, Pick>,
    Omit<Observers<NoInfer<Board>, NoInfer<Draft>>, "label" | "chance" | "refusesUnlisted">,
    BoardParts<Board> {}

/** A state by pick. With no picks, it lies between two turns. */
export interface Drafted<Board, Draft> {
  readonly board: Board;
  readonly draft: Draft | undefined;
  readonly picks: readonly string[];
}

const NO_PICKS = "(no picks)";

/** Adapts a game whose turns are made of picks: one action is a whole turn (the default), or one pick. */
export function staged<Board, Draft, Pick>(
  game: StagedGame<Board, Draft, Pick> & { by?: "turn" },
): Rules<Board, Turn<Draft>>;
export function staged<Board, Draft, Pick>(
  game: StagedGame<Board, Draft, Pick> & { by: "pick" },
): Rules<Drafted<Board, Draft>, NextDraft<Draft>>;
export function staged<Board, Draft, Pick>(
  game: StagedGame<Board, Draft, Pick> & { by?: "turn" | "pick" },
): Rules<unknown, unknown>;
export function staged<Board, Draft, Pick>(game: StagedGame<Board, Draft, Pick> & { by?: string }): unknown {
  const required = ["initial", "begin", "picks", "pick", "isComplete", "commit"];
  validateParts(game, "staged(…)", required, ["draftKey", "by", "guarded"]);
  if ("chance" in game) throw new RulegateError("staged(…) takes no `chance`: every pick is a player's.");
  if ("refusesUnlisted" in game)
    throw new RulegateError("staged(…) takes no `refusesUnlisted`: `guarded` tries unfinished turns.");
  if (game.by === "pick" && game.undo)
    throw new RulegateError('staged(…) takes `undo` only with by: "turn", as it takes a whole turn back.');
  if (game.by === "pick") return byPick(game);
  if ((game.by ?? "turn") === "turn") return byTurn(game);
  throw new RulegateError(`staged(…).by must be "turn" or "pick", not ${JSON.stringify(game.by)}.`);
}

/** The game's observers over either grain. Those of steps are asked only where `endsTurn`. */
function observersOf<State, Board, Draft, Pick, Action extends { draft: Draft }>(
  game: StagedGame<Board, Draft, Pick>,
  boardOf: (state: State) => Board,
  endsTurn: (after: State) => boolean,
): Observers<State, Action> {
  // The game's `label` names picks, and is dropped below. A spread would lose the methods of a class instance.
  const lifted = liftObservers<State, Board, Draft>(game as Omit<typeof game, "label">, boardOf);
  const ofTurn =
    <Result>(read: (before: State, draft: Draft, after: State) => Result, midTurn: Result) =>
    (before: State, { draft }: { draft: Draft }, after: State): Result =>
      endsTurn(after) ? read(before, draft, after) : midTurn;
  return {
    ...lifted,
    label: undefined,
    chance: undefined,
    sometimes: mapRecord(lifted.sometimes, (holds) => (state) => endsTurn(state) && holds(state)),
    alwaysReachable: mapRecord(lifted.alwaysReachable, (holds) => (state) => endsTurn(state) && holds(state)),
    everyStep: mapRecord(lifted.everyStep, (holds) => ofTurn(holds, true)),
    reward: lifted.reward && ofTurn(lifted.reward, 0),
    covers: mapRecord(lifted.covers, ({ items, uses }) => ({ items, uses: ofTurn(uses, undefined) })),
    bots: mapRecord(lifted.bots, (bot) => (state, actions) => {
      const chosen = bot(
        state,
        actions.map(({ draft }) => draft),
      );
      return actions.find(({ draft }) => draft === chosen || isSame(draft, chosen)) ?? (chosen as never);
    }),
  };
}

function checkEnded<Board, Draft, Pick>(game: StagedGame<Board, Draft, Pick>, board: Board): void {
  if (!game.guarded) return;
  let turn: Turn<Draft> | undefined;
  try {
    turn = firstTurn(game, board);
  } catch {
    return; // Refusing to draft on a finished board is a guard too.
  }
  if (turn) demandRefusal(game, board, turn.draft, () => `the turn "${turn.picks.join(" ")}" after the game's end`);
}

function byTurn<Board, Draft, Pick>(game: StagedGame<Board, Draft, Pick>): StagedRules<Board, Turn<Draft>> {
  const isOver = (board: Board): boolean => game.outcome?.(board) !== undefined;
  // The search asks for the count right after the actions, and need not pay twice.
  let latest: { board: Board; count: DraftCount } | undefined;
  return {
    ...observersOf<Board, Board, Draft, Pick, Turn<Draft>>(
      game,
      (board) => board,
      () => true,
    ),
    initial: (...start) => game.initial(...start),
    actions: (board) => {
      if (isOver(board)) return [];
      const { turns, count } = findTurns(game, board);
      latest = { board, count };
      return turns;
    },
    apply: (board, { draft }) =>
      game.isComplete(board, draft) && !isOver(board) ? game.commit(board, draft) : ILLEGAL,
    reload: game.reload?.bind(game),
    undo: game.undo?.bind(game),
    label: ({ picks }) => picks.join(" ") || NO_PICKS,
    [DRAFTING]: {
      guarded: game.guarded === true,
      count: (board) => (latest && latest.board === board ? latest : findTurns(game, board)).count,
      checkEnded: (board) => checkEnded(game, board),
    },
  };
}

function byPick<Board, Draft, Pick>(
  game: StagedGame<Board, Draft, Pick>,
): StagedRules<Drafted<Board, Draft>, NextDraft<Draft>> {
  type State = Drafted<Board, Draft>;
  const between = (board: Board): State => ({ board, draft: undefined, picks: [] });
  const isBetween = (state: State): boolean => state.picks.length === 0;
  const observers = observersOf<State, Board, Draft, Pick, NextDraft<Draft>>(game, (state) => state.board, isBetween);
  const withDraft = (read: (state: State) => unknown) => (state: State) => {
    const board = read(state);
    const draft = isBetween(state) ? null : (game.draftKey?.(state.draft as Draft, state.board) ?? state.draft);
    return isPlain(board) && !("draft" in board) ? { ...board, draft } : { board, draft };
  };
  const actions = (state: State): NextDraft<Draft>[] => {
    const { board, picks } = state;
    if (game.outcome?.(board) !== undefined) return [];
    const draft = isBetween(state) ? game.begin(board) : (state.draft as Draft);
    if (game.isComplete(board, draft)) return [{ label: NO_PICKS, draft }];
    if (game.guarded) demandRefusal(game, board, draft, () => unfinished(picks));
    // Any longer draft is part of a state, which the search itself watches for changes.
    return nextDrafts(game, board, draft, isBetween(state) ? draftKeyOf(game, board, draft) : undefined);
  };
  return {
    ...observers,
    initial: (...start) => between(game.initial(...start)),
    actions,
    apply: ({ board, picks }, { label, draft }) => {
      if (game.outcome?.(board) !== undefined) return ILLEGAL;
      if (!game.isComplete(board, draft)) return { board, draft, picks: [...picks, label] };
      const next = game.commit(board, draft);
      return isNoState(next) ? (next as never) : between(next as Board);
    },
    reload:
      game.reload &&
      ((state) => {
        const board = isBetween(state) ? game.reload?.(state.board) : undefined;
        return board === undefined ? undefined : between(board);
      }),
    label: ({ label }) => label,
    view: observers.view && withDraft(observers.view),
    key: observers.key && withDraft(observers.key),
    [DRAFTING]: {
      guarded: game.guarded === true,
      count: (state) => {
        const next = actions(state);
        const turns = next.filter(({ draft }) => game.isComplete(state.board, draft));
        const isStuck = next.length === 0 && !isBetween(state);
        return {
          drafts: isBetween(state) ? 0n : 1n,
          deadEnds: isStuck ? 1n : 0n,
          pickOrders: BigInt(turns.length),
          picksPerTurn: turns.map(({ label }) => (label === NO_PICKS ? 0 : state.picks.length + 1)),
          deadEnd: isStuck ? [] : undefined,
        };
      },
      checkEnded: (state) => checkEnded(game, state.board),
    },
  };
}
