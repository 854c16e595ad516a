import { corpusPath } from "../baseline/names.js";
import { Recordings } from "../project/recorded.js";
import { groupBy } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { listed } from "../util/text.js";
import type { Project } from "./project.js";

/** The files of `--from`, by scenario. A file is for the one that is selected, or for the one whose corpus it is named as. */
export function recordingsIn(
  { runner }: Project,
  files: readonly string[],
  selected: readonly string[],
): Map<string, Recordings> {
  const ownerOf = (file: string): string => {
    const path = file.replaceAll("\\", "/");
    const named = selected
      .filter((name) => `/${path}`.endsWith(`/${corpusPath(name)}`))
      .sort((a, b) => b.length - a.length);
    if (named.length > 0 || selected.length === 1) return named[0] ?? selected[0];
    throw new RulegateError(`${file} holds games of one scenario. Name it: ${listed(selected)}.`);
  };
  return new Map(
    [...groupBy(files, ownerOf)].map(([name, own]) => [name, new Recordings(own, runner.info(name).settings)]),
  );
}
