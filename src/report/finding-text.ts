import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import type { Attempt } from '../journal/attempt.ts';
import { describeUnits } from '../journal/describe.ts';
import { summaryTable } from '../journal/timeline.ts';
import { type FindingGroup, rowsAffected, someRows } from '../judge/finding-groups.ts';
import { MISTAKES } from '../judge/list.ts';
import { describeRule, offendingRequest, requestLines, someRequestIds } from '../judge/report-lines.ts';
import type { Verdict } from '../judge/verdict.ts';

const PAGE_WIDTH = 79;
const MIN_WIDTH = 40;
const LABEL_WIDTH = 8;
const TIMELINE_ROWS = 6;

export const PAINT = {
  pass: chalk.green,
  fail: chalk.red,
  inconclusive: chalk.yellow,
  error: chalk.red,
  warning: chalk.yellow,
};

/** A mistake for people: its best example with a timeline and a request, what all its findings cost, and the fix. */
export function groupText(group: FindingGroup, attempts: readonly Attempt[]): string[] {
  const { findings, units, severity } = group;
  const [finding] = findings;
  const [headings = '', ...rows] = summaryTable(finding.attempts, {
    maxRows: TIMELINE_ROWS,
    maxWidth: pageWidth() - 4,
    events: finding.events,
  });
  const request = offendingRequest(finding, attempts);
  const affected = rowsAffected(findings);
  const isOneOfMany = findings.length > 1;
  const cost = units > 0 ? chalk.yellow(describeUnits(units)) : 'no extra units';
  return [
    `${markedName(group)}  ${chalk.dim(severity + (isOneOfMany ? `, one of ${findings.length}` : ''))}`,
    ...wrapped(finding.message, '  '),
    '',
    ...[chalk.dim(headings), ...rows].map((line) => `    ${line}`),
    '',
    ...(request ? labelled('request', requestLines(request).join('\n')) : []),
    ...labelled('cost', isOneOfMany && units > 0 ? `${cost} in all ${findings.length} findings` : cost),
    ...(affected.length > 0 ? labelled('rows', someRows(affected)) : []),
    ...labelled('fix', finding.fix),
    ...labelled('rule', describeRule(finding)),
    ...labelled('ids', chalk.dim(someRequestIds(finding))),
  ];
}

/** A line for each mistake, to stay on the screen when the findings have scrolled off it. */
export function recapLines(groups: FindingGroup[]): string[] {
  const costOf = ({ units }: FindingGroup): string => (units > 0 ? describeUnits(units) : '');
  const nameWidth = Math.max(...groups.map(({ mistake }) => mistake.length));
  const costWidth = Math.max(...groups.map((group) => costOf(group).length));
  return groups.map((group) => {
    const name = markedName(group) + ' '.repeat(nameWidth - group.mistake.length);
    const cost = costWidth > 0 ? [chalk.yellow(costOf(group).padStart(costWidth))] : [];
    const summary = MISTAKES.find((mistake) => mistake.name === group.mistake)?.summary;
    return cliTruncate(['', name, ...cost, summary].join('  '), pageWidth());
  });
}

function markedName({ mistake, severity }: FindingGroup): string {
  return PAINT[severity].bold(`${severity === 'error' ? '✗' : '!'} ${mistake}`);
}

export function verdictLine(verdict: Verdict, summary: string): string[] {
  return wrapped(`${PAINT[verdict].bold(verdict.toUpperCase())}  ${summary}`);
}

/** Text beside its label, with later lines under the first. */
export function labelled(label: string, text: string): string[] {
  return underLabel(label, wrapAnsi(text, labelledWidth(), { hard: true }).split('\n'));
}

export function underLabel(label: string, lines: string[]): string[] {
  return lines.map((line, index) => `  ${chalk.dim((index === 0 ? label : '').padEnd(LABEL_WIDTH))}${line}`.trimEnd());
}

export function labelledWidth(): number {
  return pageWidth() - 2 - LABEL_WIDTH;
}

export function wrapped(text: string, indent = ''): string[] {
  const lines = wrapAnsi(text, pageWidth() - indent.length, { hard: true }).split('\n');
  return lines.map((line) => indent + line);
}

export function pageWidth(): number {
  return Math.max(MIN_WIDTH, Math.min(PAGE_WIDTH, (process.stdout.columns || PAGE_WIDTH + 1) - 1));
}
