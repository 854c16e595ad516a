import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import * as z from "zod";
import { BASELINES_FOLDER } from "../baseline/names.js";
import type { GateResult } from "../compare/result.js";
import { VERDICTS } from "../measure/finding.js";
import { makeIgnoredFolder, writeWhole } from "../project/write.js";
import { reportFiles } from "../report/html/files.js";
import type { Invocation } from "../report/model/shell.js";
import { messageOf, RulegateError } from "../util/errors.js";
import { listed } from "../util/text.js";
import { type CheckOptions, check } from "./check.js";
import type { Project } from "./project.js";

const DEFAULT_FOLDER = "rulegate-report";
/** Lists the files that a report wrote, so that the next one replaces and removes those and no others. */
const MANIFEST = ".rulegate-report.json";
const SUBFOLDERS = ["tables", "charts"];
const OWN_PATH = /^(index\.html|tables\.json|tables\/[\w-]+\.csv|charts\/[\p{L}\p{N}-]+\.svg)$/u;

export interface ReportOptions extends CheckOptions, Invocation {
  /** An absolute path. Default: rulegate-report beside the config. */
  out?: string;
}

export interface Report {
  result: GateResult;
  folder: string;
  /** Relative to the folder, with `/`. */
  files: string[];
}

/** Checks, and writes the report whatever the verdict. */
export async function report(project: Project, options: ReportOptions): Promise<Report> {
  const folder = folderFor(project.root, options.out);
  const result = await check(project, options);
  if (options.out === undefined) makeIgnoredFolder(folder);
  return { result, folder, files: writeReport(folder, reportFiles(result, options, options.scenarios)) };
}

const judgementsSchema = z.record(
  z.string(),
  z.object({
    verdict: z.enum(VERDICTS),
    findings: z.array(z.object({ verdict: z.enum(VERDICTS), message: z.string() })),
  }),
);
const resultSchema = z.object({
  passed: z.boolean(),
  scenarios: judgementsSchema,
  base: z.object({ ref: z.string(), scenarios: judgementsSchema }).optional(),
  gaps: z.record(z.string(), z.array(z.string())),
  warnings: z.array(z.object({ message: z.string() })),
});

/** Writes the report of a result that `check --save-to` saved. It runs no rules. */
export function reportFrom(file: string, root: string, options: ReportOptions): Report {
  const folder = folderFor(root, options.out);
  if (!existsSync(file) || statSync(file).isDirectory())
    throw new RulegateError(`There is no saved result at ${file}.`);
  const text = readFileSync(file, "utf8");
  let result: GateResult;
  let files: Map<string, string>;
  try {
    result = JSON.parse(text);
    resultSchema.parse(result);
    files = reportFiles(result, options);
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new RulegateError(`${file} is not a result that this version of \`rulegate check --save-to\` wrote.\n${why}`);
  }
  if (options.out === undefined) makeIgnoredFolder(folder);
  return { result, folder, files: writeReport(folder, files) };
}

/** For a report that could not be written: the page of an earlier one is still there, and looks like today's. */
export function withStaleWarning(error: RulegateError, root: string, out?: string): RulegateError {
  const folder = out ?? join(root, DEFAULT_FOLDER);
  if (![MANIFEST, "index.html"].every((name) => existsSync(join(folder, name)))) return error;
  return new RulegateError(
    `${error.message}\n${join(folder, "index.html")} is from an earlier run, not from this one.`,
  );
}

/** Refuses a folder that will not do, before any time goes into the search. */
function folderFor(root: string, out: string | undefined): string {
  const folder = out ?? join(root, DEFAULT_FOLDER);
  if ((folder + sep).startsWith(join(root, BASELINES_FOLDER) + sep))
    throw new RulegateError(`The report cannot go under ${BASELINES_FOLDER}/, where it would be taken for baselines.`);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new RulegateError(`${folder} is not a folder. Choose another with --out.`);
  claim(folder, ["index.html"]);
  return folder;
}

const entryAt = (folder: string, path: string): ReturnType<typeof lstatSync> =>
  lstatSync(join(folder, path), { throwIfNoEntry: false });

/** The files of an earlier report. It throws if any of `paths` would replace something else. */
function claim(folder: string, paths: readonly string[]): string[] {
  // A link may lead anywhere, so nothing is written or removed through one.
  const blocked = SUBFOLDERS.filter((name) => entryAt(folder, name)?.isDirectory() === false);
  const earlier = new Set(
    blocked.length > 0 ? [] : listedFiles(folder).filter((path) => entryAt(folder, path)?.isFile()),
  );
  const foreign = blocked.length > 0 ? blocked : paths.filter((path) => !earlier.has(path) && entryAt(folder, path));
  if (foreign.length === 0) return [...earlier];
  throw new RulegateError(
    `${folder} holds ${listed(foreign, 3)}, which no earlier report lists as its own. Nothing was written. Move that away, or choose another folder with --out.`,
  );
}

function listedFiles(folder: string): string[] {
  const entry = entryAt(folder, MANIFEST);
  if (!entry) return [];
  try {
    if (!entry.isFile()) throw new Error("not a file");
    const { files } = JSON.parse(readFileSync(join(folder, MANIFEST), "utf8"));
    return z.array(z.string().regex(OWN_PATH)).parse(files);
  } catch {
    throw new RulegateError(
      `${join(folder, MANIFEST)} is damaged, so the earlier report's files cannot be told from others. Remove that report, or choose another folder with --out.`,
    );
  }
}

function writeReport(folder: string, files: ReadonlyMap<string, string>): string[] {
  const paths = [...files.keys()];
  const stale = claim(folder, paths).filter((path) => !files.has(path));
  const list = (listed: string[]): void =>
    writeWhole([[join(folder, MANIFEST), `${JSON.stringify({ files: listed }, undefined, 1)}\n`]]);
  mkdirSync(folder, { recursive: true });
  // If this is cut short, the next report still knows every file.
  list([...paths, ...stale]);
  for (const path of stale) rmSync(join(folder, path));
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  for (const emptied of new Set(stale.map((path) => dirname(join(folder, path)))))
    if (readdirSync(emptied).length === 0) rmdirSync(emptied);
  list(paths);
  return paths;
}
