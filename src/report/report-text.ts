import type { Attempt } from '../journal/attempt.ts';
import { groupFindings } from '../judge/finding-groups.ts';
import type { Report } from '../judge/judge.ts';
import { strayNotes, tally } from '../judge/report-lines.ts';
import { groupText, recapLines, verdictLine, wrapped } from './finding-text.ts';

/** Each mistake appears once, with its request if that is among `attempts`. The verdict comes last, where the eye rests. */
export function reportText(report: Report, attempts: readonly Attempt[] = []): string {
  const groups = groupFindings(report.findings);
  const blocks = [
    ...groups.map((group) => groupText(group, attempts)),
    ...[...report.doubts, ...strayNotes(report.strays)].map((note) => wrapped(note)),
    [...verdictLine(report.verdict, tally(report)), ...(groups.length > 1 ? recapLines(groups) : [])],
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
