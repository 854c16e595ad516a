import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Runtime } from "../rules/external/replies.js";
import { pathFrom } from "../util/paths.js";
import { foldersFrom, isInside } from "./locate.js";

/** How a clean machine gets the Python that an engine runs on here. */
export interface PythonSetup {
  /** As actions/setup-python takes it. */
  version: string;
  usesUv: boolean;
  /** The commands that install its packages, and the folder that they run in. */
  install: string[];
  folder: string;
}

/** Undefined for another language. */
export function pythonSetupOf(runtime: Runtime, root: string, top: string): PythonSetup | undefined {
  if (!["Python", "PyPy"].includes(runtime.name)) return undefined;
  // A runner has only the newest patch of some versions, and patches play alike.
  const [major, minor] = runtime.version.split(".");
  const version = `${runtime.name === "PyPy" ? "pypy" : ""}${major}.${minor}`;
  const near = [...foldersFrom(runtime.folder ?? root), ...foldersFrom(root)].filter((folder) => isInside(top, folder));
  const holding = (name: string): string | undefined => near.find((folder) => existsSync(join(folder, name)));
  // In a workspace, uv's lockfile lies above the package.
  const locked = holding("uv.lock");
  if (locked) return { version, usesUv: true, folder: locked, install: ["uv sync --locked", onPath(".venv")] };
  const usesUv = runtime.program === "uv";
  const poetry = holding("poetry.lock") ?? (runtime.program === "poetry" ? holding("pyproject.toml") : undefined);
  if (poetry) return { version, usesUv, folder: poetry, install: POETRY };
  // A pyproject.toml may hold only the settings of tools.
  const folder = near.find((folder) => pipCommands(folder, Number(minor)).length > 0) ?? root;
  // The engine's command may name the environment's own python.
  const venv = runtime.environment && realpathSync(runtime.environment);
  const path = venv && isInside(top, venv) ? pathFrom(folder, venv) : "";
  const made = /^[\w./-]+$/.test(path) ? [`python -m venv ${path}`, `. ${path}/bin/activate`, onPath(path)] : [];
  return { version, usesUv, folder, install: [...made, ...pipCommands(folder, Number(minor))] };
}

const onPath = (venv: string): string => `echo "$PWD/${venv}/bin" >> "$GITHUB_PATH"`;

const POETRY = ["pipx install poetry", "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install", onPath(".venv")];

function pipCommands(folder: string, minor: number): string[] {
  const listed = existsSync(join(folder, "requirements.txt")) ? ["python -m pip install -r requirements.txt"] : [];
  const path = join(folder, "pyproject.toml");
  const project = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (/^\s*\[build-system\]/m.test(project)) return [...listed, "python -m pip install -e ."];
  if (!/^\s*\[project\]/m.test(project)) return listed;
  // A game is seldom a package that pip can build, so only its dependencies are installed.
  const toml = minor < 11 ? "tomli" : "tomllib";
  const print = `print(*${toml}.load(open('pyproject.toml', 'rb'))['project'].get('dependencies', []), sep='\\n')`;
  return [
    ...listed,
    ...(minor < 11 ? ["python -m pip install tomli"] : []),
    `python -c "import ${toml}; ${print}" > "$RUNNER_TEMP/dependencies.txt"`,
    'python -m pip install -r "$RUNNER_TEMP/dependencies.txt"',
  ];
}
