import { digest, hex, latestHash, mix } from "../hash/digest.js";
import { hash } from "../hash/hash.js";
import { noteSights, type Sights } from "../play/sights.js";
import { compareText } from "../util/data.js";
import type { Walker } from "./walker.js";

/** What a stored line keeps of its sights: a print of its play, and for each player a count and a print of where. */
export interface SightCounts {
  play: string;
  players: Record<string, [count: number, where: number]>;
}

/** Counts what is sent at the walker's state. */
export function noteSightsAt(walker: Walker, sights: Sights): void {
  const { sent, line, depth, print } = walker;
  if (!sent) return;
  const label = line.labels.at(-1) ?? "";
  hash([depth, label, print]);
  noteSights(sights, label, latestHash(), sent.messages, sent.print);
}

export function countsOf({ play, players }: Sights): SightCounts {
  const counts = [...players]
    .sort(([a], [b]) => compareText(a, b))
    .map(([player, paths]) => {
      let [count, where] = [0, 0];
      for (const [path, sight] of paths) {
        if (sight.count === 0) continue;
        hash(path);
        mix(digest[0], sight.where);
        [count, where] = [count + sight.count, (where + digest[0]) >>> 0];
      }
      return [player, [count, where]];
    });
  return { play: hex(play), players: Object.fromEntries(counts) };
}
