import { Chess } from "chess.js";
import { game } from "../models/large-view.js";

// bare-loop ENGINE SECONDS: random games, with nothing else. It prints how many moves it played.

const end = performance.now() + Number(process.argv[3]) * 1000;
const pick = (moves: string[]): string => moves[Math.floor(Math.random() * moves.length)];
let steps = 0;

function playChess(): void {
  const chess = new Chess();
  for (let moves = chess.moves(), depth = 0; moves.length > 0 && depth < 300; moves = chess.moves(), depth++, steps++)
    chess.move(pick(moves));
}

function playLargeView(): void {
  for (const table = game.create(); !game.outcome(table) && performance.now() < end; steps++)
    game.play(table, pick(game.actions(table)));
}

while (performance.now() < end) (process.argv[2] === "chess" ? playChess : playLargeView)();
console.log(steps);
