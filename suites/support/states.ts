import { expect } from "vitest";

/** How many states each scenario has, in a project that loads without a word. */
export async function statesIn(project, ...args) {
  const { json, stderr } = await project.rulegate("explore", "--json", ...args);
  expect(stderr).toBe("");
  return Object.values(json().scenarios).map(({ states }) => states.total);
}
