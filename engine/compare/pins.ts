import type { Pins } from "../baseline/pins.js";
import { type Finding, finding } from "../measure/finding.js";
import { originOf } from "../play/line.js";
import { namesIn, own } from "../util/data.js";
import { counted } from "../util/text.js";
import { isSame } from "../util/values.js";

export function pinFindings(before: Pins, after: Pins, removal = "was removed"): Finding[] {
  return namesIn(before, after).flatMap((name): Finding[] => {
    const [old, now] = [own(before, name), own(after, name)];
    const report = (verdict: Finding["verdict"], news: string, trace?: string[]): Finding => ({
      ...finding(verdict, "pins", `pin ${name}`, `the pinned line "${name}" ${news}`, trace),
      ...(trace && old && originOf(old)),
    });
    if (!now) return [{ ...report("weakened", removal, old?.labels), isOldTrace: true }];
    if (!old) return [report("drift", `was added (${counted(now.labels.length, "step")})`)];
    const parts = old.labels.findIndex((label, step) => label !== now.labels[step]);
    if ((parts >= 0 && parts < now.labels.length) || !isSame(originOf(old), originOf(now)))
      return [report("weakened", "was replaced by another line")];
    const findings: Finding[] = [];
    const moved = old.fingerprints.findIndex((print, step) => print !== (now.fingerprints[step] ?? print));
    if (moved >= 0) {
      const news =
        moved === 0 ? "starts somewhere else" : `leads somewhere else at step ${moved} (${old.labels[moved - 1]})`;
      findings.push(report("drift", news, old.labels.slice(0, moved)));
    }
    if (parts >= 0) {
      const news = `turned illegal at step ${parts + 1} of ${old.labels.length} (${old.labels[parts]}); recording that cuts it short`;
      findings.push({ ...report("weakened", news, old.labels.slice(0, parts + 1)), isOldTrace: true });
    } else if (now.labels.length > old.labels.length) findings.push(report("drift", "was made longer"));
    const offered = old.choices?.findIndex((print, step) => print !== (now.choices?.[step] ?? print)) ?? -1;
    if (findings.length > 0 || offered < 0) return findings;
    const place = offered < old.labels.length ? `at step ${offered + 1} (${old.labels[offered]})` : "at its end";
    const news = `differs ${place}: in the legal moves, the player, a chance, a reward, or where another move leads`;
    return [report("drift", news, old.labels.slice(0, offered + 1))];
  });
}
