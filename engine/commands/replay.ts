import { makePinsFile } from "../baseline/files.js";
import { pinsPath } from "../baseline/names.js";
import { isPinOfFormat1 } from "../baseline/v1/upgrade.js";
import { hashText } from "../hash/hash.js";
import { type Line, originOf } from "../play/line.js";
import type { Replay } from "../play/replay.js";
import { unknownScenario } from "../project/selection.js";
import { withBaselinesLocked, writeBaselineFiles } from "../project/store.js";
import { own } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { listed } from "../util/text.js";
import { isSame } from "../util/values.js";
import { readStore } from "./assess.js";
import type { Project } from "./project.js";

export function demandScenario({ names }: Project, name: string): void {
  if (names.includes(name)) return;
  const family = names.filter((other) => other.startsWith(`${name.replace(/\/$/, "")}/`));
  if (family.length === 0) throw unknownScenario(name, names);
  throw new RulegateError(`"${name}" is a family. Name one of its scenarios: ${listed(family, 50)}.`);
}

export function replayScenario(project: Project, name: string, line: Line): Promise<Replay> {
  demandScenario(project, name);
  if (line.seed !== undefined && !project.runner.info(name)?.settings.random)
    throw new RulegateError(`--seed has no luck to change: ${name} does not set \`random\`.`);
  return project.runner.run("auditedReplay", name, line);
}

/** Saves a line beside the scenario's baseline, for every later check to replay. Returns the pin's name. */
export async function pin(
  project: Project,
  name: string,
  line: Line,
  pinName = `line-${hashText(isSame(originOf(line), {}) ? line.labels : line).slice(0, 8)}`,
): Promise<string> {
  const { pin, found } = await project.runner.run("pin", name, { line });
  const { length } = pin.labels;
  if (found.length > 0)
    throw new RulegateError(`The line cannot be pinned, as it shows a violation: ${found[0].message}.`);
  if (length < line.labels.length)
    throw new RulegateError(`The line cannot be pinned: step ${length + 1} (${line.labels[length]}) leads nowhere.`);
  await withBaselinesLocked(project.root, () => {
    const pins = readStore(project).get(name)?.pins ?? {};
    const earlier = own(pins, pinName);
    // One of format 1 is left for `update` to judge and upgrade.
    if (earlier && (isPinOfFormat1(earlier) ? isSame({ labels: earlier.labels }, line) : isSame(earlier, pin))) return;
    if (earlier) {
      throw new RulegateError(
        `${name} already has another pinned line "${pinName}". Choose a new name, or record its change with \`rulegate update\`.`,
      );
    }
    writeBaselineFiles(project.root, [[pinsPath(name), makePinsFile({ ...pins, [pinName]: pin })]]);
  });
  return pinName;
}
