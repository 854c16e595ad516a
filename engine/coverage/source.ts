import picomatch from "picomatch";
import { pathFrom } from "../util/paths.js";

/** Whether a file is among the config's `source`. A package may be named as if it lay in the folder's node_modules. */
export function sourceMatcher(root: string, globs: readonly string[]): (path: string) => boolean {
  const plain = globs.map((glob) => glob.replace(/^(!?)\.\//, "$1"));
  const [wanted, ignore] = [
    plain.filter((glob) => glob[0] !== "!"),
    plain.filter((glob) => glob[0] === "!").map((glob) => glob.slice(1)),
  ];
  const matches = picomatch(wanted.length > 0 ? wanted : "**", { dot: true, ignore });
  return (path) => {
    const name = pathFrom(root, path);
    return matches(name) || matches(name.replace(/^.*\/node_modules\//, "node_modules/"));
  };
}
