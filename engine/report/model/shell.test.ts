import { expect, test } from "vitest";
import { quote } from "./shell.js";

test("on Windows a word is quoted as the command prompt and a program's start-up read it", () => {
  const words = ["p3", "move 1", '{"a":"b&c"}', "C:\\my games\\", 'a\\"b', "@x,y", ""];
  expect(words.map((word) => quote(word, "win32"))).toEqual([
    "p3",
    '"move 1"',
    '"{""a"":""b&c""}"',
    '"C:\\my games\\\\"',
    '"a\\\\""b"',
    '"@x,y"',
    '""',
  ]);
});
