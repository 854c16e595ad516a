import { makePinsFile } from "../baseline/files.js";
import { pinsPath } from "../baseline/names.js";
import { hashText } from "../hash/hash.js";
import type { AuditedReplay } from "../lines/replay.js";
import type { StoredLine } from "../lines/stored-line.js";
import { unlessInterrupted } from "../play/deadline.js";
import { type Line, lineId, originOf, prefixOf } from "../play/line.js";
import { unknownScenario } from "../project/selection.js";
import { withBaselinesLocked, writeBaselineFiles } from "../project/store.js";
import { auditLines, replayPins } from "../runner/parent/lines.js";
import { own, uniqueBy } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { counted, listed, quoted } from "../util/text.js";
import { isSame } from "../util/values.js";
import { readStore } from "./assess.js";
import { judgeFaults } from "./faults.js";
import { recall } from "./measure.js";
import type { Project } from "./project.js";

export function demandScenario({ names }: Project, name: string): void {
  if (names.includes(name)) return;
  const family = names.filter((other) => other.startsWith(`${name.replace(/\/$/, "")}/`));
  if (family.length === 0) throw unknownScenario(name, names);
  throw new RulegateError(`"${name}" is a family. Name one of its scenarios: ${listed(family, 50)}.`);
}

/** A pin by its name, or any stored line by the start of a hash: that of its moves, or its `print` in the file. */
export function storedLine(project: Project, name: string, id: string, steps?: number): Line {
  demandScenario(project, name);
  const { pins = {}, corpus = [] } = readStore(project).get(name) ?? {};
  const named = own(pins, id);
  const isMeant = (line: StoredLine): boolean =>
    id !== "" && [lineId(line), line.print].some((hash) => hash.startsWith(id));
  const [line, ...others] = named ? [named] : uniqueBy([...Object.values(pins), ...corpus].filter(isMeant), lineId);
  if (!line) {
    const names = Object.keys(pins).length > 0 ? ` Its pins are ${quoted(Object.keys(pins))}.` : "";
    throw new RulegateError(
      `${name} has no stored line "${id}". \`update\` or \`fuzz\` may have replaced it since the command was printed.${names}`,
    );
  }
  if (others.length > 0)
    throw new RulegateError(`${others.length + 1} stored lines of ${name} start with "${id}". Give more of the hash.`);
  if (steps !== undefined && steps > line.labels.length)
    throw new RulegateError(`The line "${id}" has only ${counted(line.labels.length, "step")}.`);
  return prefixOf(line, steps ?? Infinity);
}

export async function replayScenario(project: Project, name: string, line: Line): Promise<AuditedReplay> {
  demandScenario(project, name);
  if (line.seed !== undefined && !project.runner.info(name).settings.random)
    throw new RulegateError(`--seed has no luck to change: ${name} does not set \`random\`.`);
  const played = await project.runner.run("auditedReplay", name, line).catch(unlessInterrupted);
  return played ?? { steps: [], legal: [], violations: (await judgeFaults(project, name)).violations };
}

/** Saves a line beside the scenario's baseline, for every later check to replay. Returns the pin's name. */
export async function pin(
  project: Project,
  name: string,
  line: Line,
  pinName = `line-${hashText(isSame(originOf(line), {}) ? line.labels : line).slice(0, 8)}`,
): Promise<string> {
  const { runner } = project;
  recall(runner, name, readStore(project).get(name));
  const play = async (): Promise<StoredLine> => {
    const [pin] = Object.values(await replayPins(runner, name, { [pinName]: line }));
    await auditLines(runner, name, [{ line: pin }], [], [pin]);
    return pin;
  };
  const pin = (await play().catch(unlessInterrupted)) as StoredLine;
  const [found] = runner.faultsOf(name).violations();
  if (found) throw new RulegateError(`The line cannot be pinned, as it shows a violation: ${found.violation.message}.`);
  const { length } = pin.labels;
  if (length < line.labels.length)
    throw new RulegateError(`The line cannot be pinned: step ${length + 1} (${line.labels[length]}) leads nowhere.`);
  await withBaselinesLocked(project.root, () => {
    const pins = readStore(project).get(name)?.pins ?? {};
    const earlier = own(pins, pinName);
    // If the same line plays otherwise now, that is for `check` to say.
    if (earlier && lineId(earlier) === lineId(pin)) return;
    if (earlier) {
      throw new RulegateError(`${name} already has another pinned line "${pinName}". Choose a new name.`);
    }
    writeBaselineFiles(project.root, [[pinsPath(name), makePinsFile({ ...pins, [pinName]: pin })]]);
  });
  return pinName;
}
