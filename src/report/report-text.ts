import type { Report } from '../judge/judge.ts';
import { groupBy } from '../judge/operations.ts';
import { strayNotes, tally } from '../judge/report-lines.ts';
import { findingText, verdictLine, wrapped } from './finding-text.ts';

/** Each mistake appears once, with its first finding. The verdict comes last, where the eye rests. */
export function reportText(report: Report): string {
  const mistakes = [...groupBy(report.findings, ({ mistake }) => mistake).values()];
  const blocks = [
    ...mistakes.map((alike) => findingText(alike[0], alike.length > 1 ? `the first of ${alike.length}` : '')),
    ...[...report.doubts, ...strayNotes(report.strays)].map((note) => wrapped(note)),
    verdictLine(report.verdict, tally(report)),
  ];
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
