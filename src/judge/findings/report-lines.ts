import { groupBy } from '../../base/common/lists.ts';
import { counted } from '../../base/common/phrases.ts';
import { printable } from '../../base/input/printable.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { summaryTable } from '../../simulator/journal/timeline.ts';
import { type Account, accountOf } from './account.ts';
import { type Finding, wastedUnitsOf } from './finding.ts';
import { groupFindings } from './finding-groups.ts';
import type { Report } from './journal-report.ts';
import { strayNotes } from './phrases.ts';
import { storedLines } from './stored-beside-given.ts';

const MAX_TRIALS_NAMED = 6;

/** A report as plain text, for a test's failure. Each mistake appears once, with one finding as its example. */
export function reportLines(report: Report, attempts: readonly Attempt[]): string[] {
  const notes = reportNotes(report);
  return [
    `noryo-sim's verdict is ${report.verdict}: ${tally(report)}.`,
    ...groupFindings(report.findings).flatMap((group) => ['', ...accountLines(accountOf(group, attempts))]),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}

export function reportNotes(report: Report): string[] {
  return [...report.doubts, ...waivedNotes([report]).map((note) => `Waived: ${note}`), ...strayNotes(report.strays)];
}

export function accountLines({ mistake, severity, example, request, facts }: Account): string[] {
  const details = [
    ...summaryTable(example.attempts, { maxRows: 10, events: example.events }),
    ...storedLines(example),
    ...request.map((line, index) => (index === 0 ? 'sent: ' : '      ') + line),
    ...facts.map(({ label, text }) => `${label}: ${text}`),
  ];
  return [...`${mistake} (${severity}): ${example.message}`.split('\n'), ...details.map((line) => `  ${line}`)];
}

export function tally({ attemptCount, units, wastedUnits, findings, waived }: Report): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const found = `${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}`;
  const wasted = wastedUnits > 0 ? `, ${wastedUnits} wasted` : '';
  return `${counted(attemptCount, 'attempt')}, ${counted(units, 'unit')} billed${wasted}, ${found}${waived.length > 0 ? `, ${waived.length} waived` : ''}`;
}

/** A sentence for each mistake that was waived, with the trials that had it and what it cost. */
export function waivedNotes(judged: { waived: Finding[]; name?: string | null }[]): string[] {
  const all = judged.flatMap(({ waived, name }) => waived.map((finding) => ({ finding, name })));
  return [...groupBy(all, ({ finding }) => finding.mistake)].map(([mistake, alike]) => {
    const names = [...new Set(alike.flatMap(({ name }) => name ?? []))];
    const where = names.length > MAX_TRIALS_NAMED ? counted(names.length, 'trial') : printable(names.join(', '));
    const units = wastedUnitsOf(alike.map(({ finding }) => finding));
    return `${mistake}${where && ` in ${where}`}${units > 0 ? `, which wasted ${counted(units, 'unit')}` : ''}.`;
  });
}
