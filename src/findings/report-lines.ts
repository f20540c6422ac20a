import { groupBy } from '../common/lists.ts';
import { counted, firstFew, shortened } from '../common/phrases.ts';
import { printable } from '../input/printable.ts';
import type { Attempt } from '../journal/attempt.ts';
import { summaryTable } from '../journal/timeline.ts';
import { type Finding, wastedUnitsOf } from './finding.ts';
import { type FindingGroup, groupFindings, offendingRequestId } from './finding-groups.ts';
import type { Report } from './journal-report.ts';
import { someRows, strayNotes } from './phrases.ts';
import { storedLines } from './stored-beside-given.ts';

/** The rest are in the JSON. */
export const MAX_ROWS_NAMED = 5;
const MAX_REQUEST_LINE = 200;
const MAX_TRIALS_NAMED = 6;

/** A report as plain text, for a test's failure. Each mistake appears once, with one finding as its example. */
export function reportLines(report: Report, attempts: readonly Attempt[]): string[] {
  const notes = reportNotes(report);
  return [
    `noryo-sim's verdict is ${report.verdict}: ${tally(report)}.`,
    ...groupFindings(report.findings).flatMap((group) => ['', ...groupLines(group, attempts)]),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}

export function reportNotes(report: Report): string[] {
  return [...report.doubts, ...waivedNotes([report]).map((note) => `Waived: ${note}`), ...strayNotes(report.strays)];
}

export function groupLines(group: FindingGroup, attempts: readonly Attempt[]): string[] {
  const { mistake, severity, findings, units, rows } = group;
  const [finding] = findings;
  const request = offendingRequest(finding, attempts);
  const details = [
    ...summaryTable(finding.attempts, { maxRows: 10, events: finding.events }),
    ...storedLines(finding),
    ...(request ? requestLines(request).map((line, index) => (index === 0 ? 'sent: ' : '      ') + line) : []),
    `requests: ${someRequestIds(finding)}`,
    `cost: ${counted(units, 'unit')}${findings.length > 1 ? ` in all ${findings.length} findings` : ''}`,
    ...(rows.length > 0 ? [`rows: ${someRows(rows, MAX_ROWS_NAMED)}`] : []),
    ...(finding.cause ? [`cause: ${finding.cause}`] : []),
    `rule: ${describeRule(finding)}`,
    `fix: ${finding.fix}`,
    ...(findings.length > 1 ? [`and ${findings.length - 1} more like it`] : []),
  ];
  return [`${mistake} (${severity}): ${finding.message}`, ...details.map((line) => `  ${line}`)];
}

export function offendingRequest(finding: Finding, attempts: readonly Attempt[]): Attempt | undefined {
  const wanted = offendingRequestId(finding);
  return attempts.find(({ requestId }) => requestId === wanted);
}

/** A request in brief: its path, its key or whatever header was meant for one, and the start of its body. */
export function requestLines({ path, headers, body }: Attempt): string[] {
  const telling = Object.entries(headers).filter(([name]) => /idem|transaction/.test(name));
  const oneLine = body
    .slice(0, 10 * MAX_REQUEST_LINE)
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  return [`POST ${path}`, ...telling.map(([name, value]) => `${name}: ${value}`), ...(oneLine ? [oneLine] : [])].map(
    (line) => printable(shortened(line, MAX_REQUEST_LINE)),
  );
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

export function describeRule({ rule }: Finding): string {
  return `${rule.id} (${rule.basis}). ${rule.text}`;
}

export function someRequestIds({ requestIds }: Finding): string {
  return firstFew(requestIds, 2);
}
