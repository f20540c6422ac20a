import type { Stray } from '../journal/attempt.ts';
import { describeStray, describeUnits } from '../journal/describe.ts';
import { summaryTable } from '../journal/timeline.ts';
import type { Finding } from './finding.ts';
import type { Report } from './judge.ts';
import { groupBy } from './operations.ts';
import { counted } from './phrases.ts';

const MAX_STRAYS_NAMED = 3;

/** A report as plain text, for a test's failure. Each mistake appears once, with its first finding. */
export function reportLines(report: Report): string[] {
  const notes = [...report.doubts, ...strayNotes(report.strays)];
  return [
    `noryo-sim's verdict is ${report.verdict}: ${tally(report)}.`,
    ...[...groupBy(report.findings, ({ mistake }) => mistake).values()].flatMap(([first, ...others]) => [
      '',
      ...findingLines(first, others.length),
    ]),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}

export function findingLines(finding: Finding, othersLikeIt = 0): string[] {
  const { mistake, severity, message, attempts, units, fix } = finding;
  const details = [
    ...summaryTable(attempts, { maxRows: 10, events: finding.events }),
    `requests: ${someRequestIds(finding)}`,
    `cost: ${describeUnits(units)}`,
    `rule: ${describeRule(finding)}`,
    `fix: ${fix}`,
    ...(othersLikeIt > 0 ? [`and ${othersLikeIt} more like it`] : []),
  ];
  return [`${mistake} (${severity}): ${message}`, ...details.map((line) => `  ${line}`)];
}

export function tally({ attemptCount, units, findings }: Report): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const found = `${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}`;
  return `${counted(attemptCount, 'attempt')}, ${describeUnits(units)} billed, ${found}`;
}

export function describeRule({ rule }: Finding): string {
  return `${rule.id} (${rule.basis}). ${rule.text}`;
}

export function someRequestIds({ requestIds }: Finding): string {
  const more = requestIds.length > 2 ? ` and ${requestIds.length - 2} more` : '';
  return requestIds.slice(0, 2).join(', ') + more;
}

export function strayNotes(strays: Stray[]): string[] {
  const kinds = [...new Set(strays.map(describeStray))];
  const more = kinds.length > MAX_STRAYS_NAMED ? `; and ${kinds.length - MAX_STRAYS_NAMED} more` : '';
  return kinds.length === 0
    ? []
    : [`Some requests never became a create or a refresh. ${kinds.slice(0, MAX_STRAYS_NAMED).join('; ')}${more}.`];
}
