import { makePinsFile } from "../baseline/files.js";
import { pinsPath } from "../baseline/names.js";
import { hashText } from "../hash/hash.js";
import type { Replay } from "../play/replay.js";
import { unknownScenario } from "../project/selection.js";
import { writeBaselineFiles } from "../project/store.js";
import { own } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { listed } from "../util/text.js";
import { readStore } from "./assess.js";
import type { Project } from "./project.js";

export function demandScenario({ names }: Project, name: string): void {
  if (names.includes(name)) return;
  const family = names.filter((other) => other.startsWith(`${name.replace(/\/$/, "")}/`));
  if (family.length === 0) throw unknownScenario(name, names);
  throw new RulegateError(`"${name}" is a family. Name one of its scenarios: ${listed(family, 50)}.`);
}

export function replayScenario(project: Project, name: string, labels: string[]): Promise<Replay> {
  demandScenario(project, name);
  return project.runner.run("replay", name, { labels, ignoresKnown: true });
}

/** Saves a line beside the scenario's baseline, for every later check to replay. Returns the pin's name. */
export async function pin(
  project: Project,
  name: string,
  labels: string[],
  pinName = `line-${hashText(labels).slice(0, 8)}`,
): Promise<string> {
  const { refused, violations, fingerprints } = await project.runner.run("replay", name, { labels, lastSteps: 0 });
  if (violations.length > 0)
    throw new RulegateError(`The line cannot be pinned, as it shows a violation: ${violations[0].message}.`);
  if (refused !== undefined)
    throw new RulegateError(`The line cannot be pinned: step ${fingerprints.length} (${refused}) leads nowhere.`);
  const pins = readStore(project).get(name)?.pins ?? {};
  const line = { labels, fingerprints };
  const earlier = own(pins, pinName);
  if (earlier && hashText(earlier) !== hashText(line)) {
    throw new RulegateError(
      `${name} already has another pinned line "${pinName}". Choose a new name, or record its change with \`rulegate update\`.`,
    );
  }
  writeBaselineFiles(project.root, [[pinsPath(name), makePinsFile({ ...pins, [pinName]: line })]]);
  return pinName;
}
