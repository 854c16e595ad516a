import type { Pins } from "../baseline/pins.js";
import { type Finding, finding } from "../measure/finding.js";
import { namesIn, own } from "../util/data.js";
import { counted } from "../util/text.js";

export function pinFindings(before: Pins, after: Pins): Finding[] {
  return namesIn(before, after).flatMap((name): Finding[] => {
    const [old, now] = [own(before, name), own(after, name)];
    const report = (verdict: Finding["verdict"], news: string, trace?: string[]): Finding =>
      finding(verdict, "pins", `pin ${name}`, `the pinned line "${name}" ${news}`, trace);
    if (!now) return [report("weakened", "was removed")];
    if (!old) return [report("drift", `was added (${counted(now.labels.length, "step")})`)];
    const parts = old.labels.findIndex((label, step) => label !== now.labels[step]);
    if (parts >= 0 && parts < now.labels.length) return [report("weakened", "was replaced by another line")];
    const findings: Finding[] = [];
    const moved = old.fingerprints.findIndex((print, step) => print !== (now.fingerprints[step] ?? print));
    if (moved >= 0) {
      const news =
        moved === 0 ? "starts somewhere else" : `leads somewhere else at step ${moved} (${old.labels[moved - 1]})`;
      findings.push(report("drift", news, old.labels.slice(0, moved)));
    }
    if (parts >= 0) {
      const news = `turned illegal at step ${parts + 1} of ${old.labels.length} (${old.labels[parts]}); recording that cuts it short`;
      findings.push(report("weakened", news, old.labels.slice(0, parts + 1)));
    } else if (now.labels.length > old.labels.length) findings.push(report("drift", "was made longer"));
    return findings;
  });
}
