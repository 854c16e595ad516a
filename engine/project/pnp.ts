import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { pathFrom } from "../util/paths.js";
import { foldersFrom } from "./locate.js";

// Under Yarn's Plug'n'Play there is no node_modules, but a map of where each package lies, and a loader that reads it.

const [MAP, LOADER] = [".pnp.cjs", ".pnp.loader.mjs"];
const PRELOADED = /--require (?:"[^"]*\.pnp\.cjs"|\S*\.pnp\.cjs)|--(?:experimental-)?loader \S*\.pnp\.loader\.mjs/g;

export function pnpFolderOf(folder: string): string | undefined {
  return [...foldersFrom(folder)].find((at) => existsSync(join(at, MAP)));
}

/** Gives a copy of a folder today's packages. Workspaces are part of the rules, so theirs stay the copy's own. */
export function copyPnp(from: string, to: string): void {
  const moved = (whole: string, key: string, place: string): string =>
    place.includes("/node_modules/") || place.startsWith("../")
      ? `${key}${pathFrom(to, resolve(from, place))}/"`
      : whole;
  for (const name of [MAP, LOADER, ".pnp.data.json"].filter((name) => existsSync(join(from, name)))) {
    const text = readFileSync(join(from, name), "utf8");
    if (existsSync(to)) writeFileSync(join(to, name), text.replace(/("packageLocation": ")([^"]*)"/g, moved));
  }
}

/** The environment in which Node finds this folder's packages. */
export function withPnpOf(folder: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const top = pnpFolderOf(folder);
  if (!top) return env;
  const loader = existsSync(join(top, LOADER)) ? `--experimental-loader ${pathToFileURL(join(top, LOADER))}` : "";
  const others = env.NODE_OPTIONS?.replace(PRELOADED, "") ?? "";
  return { ...env, NODE_OPTIONS: `--require ${JSON.stringify(join(top, MAP))} ${loader} ${others}`.trim() };
}
