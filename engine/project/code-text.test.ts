import { expect, test } from "vitest";
import { codeIn } from "./code-text.js";

test.each([
  ["rules.py", "hp = hp // 2\n", "hp = hp // 3\n"],
  ["rules.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"],
  ["rules.py", 'name = "a # b"\n', 'name = "a # c"\n'],
  ["rules.ts", 'url("a // b");', 'url("a // c");'],
  ["rules.ts", 'name = "a b";', 'name = "ab";'],
  ["rules.ts", "hp = a\n  * 2;", "hp = a\n  * 3;"],
  ["rules.ts", "this.\n# hp", "this.\n# mp"],
  ["cards.yaml", "a:\n  b: 1\n", "a:\nb: 1\n"],
])("in %s, %j is not %j", (path, before, after) => {
  expect(codeIn(path, before)).not.toBe(codeIn(path, after));
});

test.each([
  ["rules.py", "if a:\n    b(1,2)\n", "# Why.\nif a:  # So.\n\n    # More.\n    b(1, 2)\n"],
  ["rules.ts", "f(a,b);\n", "/* It's\n * so. */\nf(\n  a, // One.\n  b,\n)\n"],
])("in %s, comments and layout are no edit (%#)", (path, before, after) => {
  expect(codeIn(path, before)).toBe(codeIn(path, after));
});
