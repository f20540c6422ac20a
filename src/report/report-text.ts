import { accountOf } from '../judge/findings/account.ts';
import { groupFindings } from '../judge/findings/finding-groups.ts';
import type { Report } from '../judge/findings/journal-report.ts';
import { reportNotes, tally } from '../judge/findings/report-lines.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { accountText, recapLines, verdictLine, wrapped } from './finding-text.ts';

/** Each mistake appears once, with its request if that is among `attempts`. The verdict comes last, so that it stays on the screen. */
export function reportText(report: Report, attempts: readonly Attempt[] = [], isVerbose = false): string {
  const groups = groupFindings(report.findings);
  const blocks = [
    ...groups.map((group) => accountText(accountOf(group, attempts), isVerbose)),
    ...reportNotes(report).map((note) => wrapped(note)),
    [...verdictLine(report.verdict, tally(report)), ...(groups.length > 1 ? recapLines(groups) : [])],
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
