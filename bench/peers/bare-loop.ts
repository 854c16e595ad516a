import { Chess } from "chess.js";

// Random games of chess.js for so many seconds, with nothing else. It prints how many moves it played.

const end = performance.now() + Number(process.argv[2]) * 1000;
let steps = 0;
while (performance.now() < end) {
  const game = new Chess();
  for (let moves = game.moves(), depth = 0; moves.length > 0 && depth < 300; moves = game.moves(), depth++, steps++)
    game.move(moves[Math.floor(Math.random() * moves.length)]);
}
console.log(steps);
