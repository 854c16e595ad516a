import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { makeBaseline } from "../../baseline/baseline.js";
import { judgeAgainstBase } from "../../compare/approval.js";
import { judge } from "../../compare/judge.js";
import { explore } from "../../measure/explore.js";
import { policyOf } from "../../measure/policy.js";
import { checkMarkdown, reportText } from "./report.js";
import { code, fenced, prose } from "./text.js";

const pieces = ["`", "```", " ", "\n", "\\", "a", "1.", "@me", "#1", "GH-1", "<b>", "*", "_", "~~", "[x](y)", "&lt;"];
const more = ["www.x.org", "http://x.org", "a@b.org", ":smile:", "$", "|", "-", "+", "(", '"', "# ", "> ", "---"];
const hostile = fc.array(fc.constantFrom(...pieces, ...more), { minLength: 1 }).map((parts) => `${parts.join("")}z`);

test("any text stays text", () => {
  const outsideCode = (markdown) => marked(markdown).replace(/(<pre>)?<code.*?<\/code>(<\/pre>)?|<\/?p>|&quot;/gs, "");
  fc.assert(
    fc.property(hostile, (text) => {
      expect(outsideCode(code(text)).trim()).toBe("");
      expect(outsideCode(fenced([text, text])).trim()).toBe("");
      expect(outsideCode(prose(text))).not.toMatch(/[<@#$`*_&]|:\w|GH-1/);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("plain sentences are left as they are", () => {
  const sentence = 'states fell 7,637 → 5,120 (−33.0%); the outcome "won" is no longer within 12 steps.';
  expect(prose(sentence)).toBe(sentence);
  expect(prose("never: energy<0 was reached")).toBe("never: `energy<0` was reached");
});

test("a report loses whole blocks of its body, and nothing else", () => {
  const report = { head: ["head"], body: ["x".repeat(500), ...Array(20).fill("é".repeat(20))], foot: ["foot"] };
  const text = reportText(report, 400);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(400);
  expect(text).toMatch(/^head\n\n(é{20}\n\n){8}_The report is too long.*\n\nfoot$/);
});

function countingTo(goal) {
  const rules = { initial: () => 0, actions: () => ["up"], apply: (at) => Math.min(goal, at + 1) };
  return { baseline: makeBaseline(explore(rules), policyOf()), pins: {} };
}

test("check's Markdown gives the next command for each question", () => {
  const [old, now] = [countingTo(9), countingTo(2)];
  const result = { passed: false, gaps: { cards: ["bash"] }, warnings: [] };
  const unrecorded = checkMarkdown({ config: "a b.ts" }, { ...result, scenarios: { count: judge(old, now.baseline) } });
  expect(unrecorded).toContain("npx rulegate update --config 'a b.ts' --accept collapse\n");
  expect(unrecorded).toContain("| 3 | 1 | **–** | 1 | 1 |");
  expect(unrecorded).toContain("Never played in any scenario, of cards: bash");

  const changes = judgeAgainstBase(new Map([["count", old]]), new Map([["count", now]]));
  const recorded = { ...result, scenarios: { count: judge(now, now.baseline) } };
  const against = (accepted) => ({
    ...recorded,
    passed: accepted.length > 0,
    base: { ...changes, ref: "main", accepted },
  });
  expect(checkMarkdown({}, against([]))).toMatch(
    /failed: collapse, not approved.*check --base main --accept collapse/s,
  );
  expect(checkMarkdown({}, against(["collapse"]))).toMatch(/^## ✅ rulegate passed: collapse, approved(?!.*--accept)/s);
});
