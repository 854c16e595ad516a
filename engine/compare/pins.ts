import type { Pins } from "../baseline/pins.js";
import { firstChange, isSameState } from "../lines/stored-line.js";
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
    const change = firstChange(old, now);
    const shared = change?.shared ?? old.labels.length;
    if (shared < Math.min(old.labels.length, now.labels.length) || !isSame(originOf(old), originOf(now)))
      return [report("weakened", "was replaced by another line")];
    const findings: Finding[] = [];
    const moved = old.prints.findIndex((_, depth) => depth <= shared && !isSameState(old, now, depth));
    if (moved >= 0) {
      const news =
        moved === 0 ? "starts somewhere else" : `leads somewhere else at step ${moved} (${old.labels[moved - 1]})`;
      findings.push(report("drift", news, old.labels.slice(0, moved)));
    }
    if (shared < old.labels.length) {
      const news = `turned illegal at step ${shared + 1} of ${old.labels.length} (${old.labels[shared]}); recording that cuts it short`;
      findings.push({ ...report("weakened", news, old.labels.slice(0, shared + 1)), isOldTrace: true });
    } else if (now.labels.length > old.labels.length) findings.push(report("drift", "was made longer"));
    if (findings.length > 0 || !change) return findings;
    const { step } = change;
    const place = step <= old.labels.length ? `at step ${step} (${old.labels[step - 1]})` : "at its end";
    const news = `differs ${place}: in the legal moves, the player, a chance, a reward, what a player is sent, or where another move leads`;
    return [report("drift", news, old.labels.slice(0, step))];
  });
}
