import { RulegateError } from "../util/errors.js";

export const BASELINES_FOLDER = "baselines";

/** A scenario's files, by what follows its name. The baseline's comes last, as that of the pins ends alike. */
const SUFFIXES = { pins: ".pins.json", corpus: ".corpus.jsonl", branches: ".branches.txt", baseline: ".json" };
type FileKind = keyof typeof SUFFIXES;

/** Paths are relative to the baselines folder, with `/`. */
export const baselinePath = (scenario: string): string => scenario + SUFFIXES.baseline;
export const pinsPath = (scenario: string): string => scenario + SUFFIXES.pins;
export const corpusPath = (scenario: string): string => scenario + SUFFIXES.corpus;
export const branchesPath = (scenario: string): string => scenario + SUFFIXES.branches;

/** The scenario that a file under the baselines folder would belong to. */
export function scenarioOf(path: string): { scenario: string; kind: FileKind } | undefined {
  const kind = (Object.keys(SUFFIXES) as FileKind[]).find((kind) => path.endsWith(SUFFIXES[kind]));
  const scenario = kind && path.slice(0, -SUFFIXES[kind].length);
  return !kind || problemWithName(scenario ?? "") ? undefined : { scenario: scenario as string, kind };
}

/** A name becomes a path, which must stay under the baselines folder and be valid on every system. */
function problemWithName(name: string): string | undefined {
  if (/[<>:"\\|?*\p{Cc}]/u.test(name)) return 'it holds a control character or one of < > : " \\ | ? *';
  if (name.startsWith("-")) return "it would read as an option on the command line";
  if (name.normalize() !== name) return "it is not in Unicode's composed form (NFC)";
  for (const part of name.split("/")) {
    if (part === "") return "it is empty, or has an empty part beside a slash";
    if (/^[. ]|[. ]$/.test(part)) return "a part of it starts or ends with a dot or a space";
    if (/\.(pins|json)$/i.test(part)) return "a part of it ends in .pins or .json";
    if (/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(part)) return `"${part}" is not a valid file name on Windows`;
    if (Buffer.byteLength(part) > 200) return "a part of it is longer than 200 bytes";
  }
  return undefined;
}

export function validateScenarioNames(names: readonly string[]): void {
  const spellings = new Map<string, string>();
  for (const name of names) {
    const problem = problemWithName(name);
    if (problem)
      throw new RulegateError(
        `${JSON.stringify(name)} cannot name a scenario, as it names a file under ${BASELINES_FOLDER}/: ${problem}.`,
      );
    const parts = name.split("/");
    for (const path of [...parts.slice(1).map((_, at) => `${parts.slice(0, at + 1).join("/")}/`), name]) {
      const folded = path.toUpperCase().toLowerCase();
      const other = spellings.get(folded) ?? path;
      if (other !== path) {
        throw new RulegateError(
          `The scenario names "${other}" and "${path}" differ only in case, so they collide on a case-insensitive disk.`,
        );
      }
      spellings.set(folded, path);
    }
  }
}
