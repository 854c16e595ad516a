import type { TempProject } from "./project.js";

/** In a copy of 2048, lets two 512s merge into one 512. */
export function plantFault(project: TempProject) {
  const merge = "state[free - toNextCell] = tile + 1;";
  return project.edit("2048/slide.ts", merge, merge.replace("tile + 1", "tile === 9 ? 9 : tile + 1"));
}
