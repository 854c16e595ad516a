import { expect, test } from "vitest";
import { TempProject } from "../../suites/support/project.js";
import { pythonSetupOf } from "./python.js";

function setup(files, program = "python3") {
  const project = new TempProject({ "game/engine.py": "", ...files });
  const runtime = { name: "Python", version: "3.12.4", folder: project.path("game"), program };
  const { usesUv, install, folder } = pythonSetupOf(runtime, project.path("game"), project.root);
  return { usesUv, install: install.join("\n"), isAtTop: folder === project.root };
}

test("settings of tools do not hide the requirements above them", () => {
  expect(setup({ "game/pyproject.toml": "[tool.ruff]\n", "requirements.txt": "dice\n" })).toEqual({
    usesUv: false,
    install: "python -m pip install -r requirements.txt",
    isAtTop: true,
  });
});

test.each([
  [{ "poetry.lock": "" }, "python3"],
  [{}, "poetry"],
])("Poetry installs its own projects, which pip may be unable to build (%#)", (files, program) => {
  const { install } = setup(
    { "pyproject.toml": "[tool.poetry]\npackage-mode = false\n[build-system]\n", ...files },
    program,
  );
  expect(install).toMatch(/^pipx install poetry\n.*poetry install\n.*GITHUB_PATH"$/);
});

test("an engine that uv starts gets uv, even without a lockfile", () => {
  expect(setup({}, "uv")).toMatchObject({ usesUv: true, install: "" });
});
