import { posix } from "node:path";
import { groupChanges } from "../../compare/groups.js";
import { gravest, type Judgements } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import { sentenceOf } from "../../measure/finding.js";
import { pendingOf } from "../../report/model/advice.js";
import { gapSentences } from "../../report/model/extent.js";
import { traceText } from "../../util/text.js";
import type { Annotation } from "../log.js";
import type { Checkout } from "../repository.js";
import { baselineFile } from "./committed.js";

// GitHub shows ten of each level. One is kept for the verdict, or for a comment that could not be posted.
const MOST_PER_LEVEL = 9;

/** One for each scenario that changed. Those that a report shows in full come first, as the rest may be dropped. */
function changeAnnotations(checkout: Checkout, judgements: Judgements, blocking?: string[]): Annotation[] {
  const groups = groupChanges(judgements);
  return [...groups.map(({ name }) => name), ...groups.flatMap(({ others }) => others)].map((name) => {
    const { findings, difference } = judgements[name];
    const trace = findings.find(({ violation }) => violation)?.trace ?? difference?.state?.trace;
    const lines = findings.map((finding) => `${finding.verdict}: ${sentenceOf(finding)}`);
    return {
      level: !blocking || findings.some(({ verdict }) => blocking.includes(verdict)) ? "error" : "notice",
      title: `${name}: ${gravest(findings)}${blocking ? " against the base" : ""}`,
      message: [...(trace ? [`Shortest line: ${traceText(trace)}`] : []), ...lines].join("\n"),
      file: baselineFile(checkout, name),
      line: 1,
    };
  });
}

export function annotationsOf(checkout: Checkout, result: GateResult): Annotation[] {
  const warnings = result.warnings.map(({ message, scenario, file, line, endLine }): Annotation => {
    if (file !== undefined)
      return { level: "warning", message, file: posix.join(checkout.prefix, file), line, endLine };
    return { level: "warning", message, file: scenario && baselineFile(checkout, scenario) };
  });
  const all: Annotation[] = [
    ...changeAnnotations(checkout, result.scenarios),
    ...changeAnnotations(checkout, result.base?.scenarios ?? {}, pendingOf(result)),
    ...warnings.filter(({ line }) => line !== undefined),
    ...gapSentences(result.gaps).map((message) => ({ level: "warning" as const, message })),
    ...warnings.filter(({ line }) => line === undefined),
  ];
  return ["error", "warning", "notice"].flatMap((kind) =>
    all.filter(({ level }) => level === kind).slice(0, MOST_PER_LEVEL),
  );
}
