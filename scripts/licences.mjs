import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file to ship with the bundle.`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n").replaceAll("\r\n", "\n");
}

/** The licences of the packages that these bundled files belong to, as one text. */
export function licencesOf(paths) {
  const folders = paths.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/"))?.[0] ?? [],
  );
  const licences = [...new Set(folders)].sort().map(licenceOf);
  return `${licences.join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
