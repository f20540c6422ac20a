import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import { counted } from '../common/phrases.ts';
import type { FindingGroup } from '../findings/finding-groups.ts';
import { someRows } from '../findings/phrases.ts';
import {
  describeRule,
  MAX_ROWS_NAMED,
  offendingRequest,
  requestLines,
  someRequestIds,
} from '../findings/report-lines.ts';
import { storedLines } from '../findings/stored-beside-given.ts';
import { WORDINGS } from '../findings/words/list.ts';
import type { Attempt } from '../journal/attempt.ts';
import { summaryTable } from '../journal/timeline.ts';
import type { Verdict } from '../judge/verdict.ts';
import { pageWidth } from './terminal.ts';

const LABEL_WIDTH = 8;
const TIMELINE_ROWS = 6;

export const PAINT = {
  pass: chalk.green,
  fail: chalk.red,
  inconclusive: chalk.yellow,
  error: chalk.red,
  warning: chalk.yellow,
};

/** A mistake for people: its best example with a timeline and a request, what it cost in all, its cause and the fix. `setting` says what its trial did. */
export function groupText(
  group: FindingGroup,
  attempts: readonly Attempt[],
  isVerbose = false,
  setting?: string,
): string[] {
  const stored = storedLines(group.findings[0]).map((line, place) => `    ${place === 0 ? chalk.dim(line) : line}`);
  const { findings, units, severity, rows: affected } = group;
  const [finding] = findings;
  const [headings = '', ...rows] = summaryTable(finding.attempts, {
    maxRows: TIMELINE_ROWS,
    maxWidth: pageWidth() - 4,
    events: finding.events,
  });
  const request = offendingRequest(finding, attempts);
  const isOneOfMany = findings.length > 1;
  const cost = units > 0 ? chalk.yellow(counted(units, 'unit')) : 'no extra units';
  return [
    `${markedName(group)}  ${chalk.dim(severity + (isOneOfMany ? `, one of ${findings.length}` : ''))}`,
    ...wrapped(finding.message, '  '),
    ...(setting ? wrapped(setting, '  ').map((line) => chalk.dim(line)) : []),
    '',
    ...[chalk.dim(headings), ...rows].map((line) => `    ${line}`),
    '',
    ...(stored.length > 0 ? [...stored, ''] : []),
    ...(request ? labelled('request', requestLines(request).join('\n')) : []),
    ...labelled('cost', isOneOfMany && units > 0 ? `${cost} in all ${findings.length} findings` : cost),
    ...(affected.length > 0 ? labelled('rows', someRows(affected, MAX_ROWS_NAMED)) : []),
    ...(finding.cause ? labelled('cause', finding.cause) : []),
    ...labelled('fix', finding.fix),
    ...(isVerbose ? labelled('rule', describeRule(finding)) : []),
    ...(isVerbose ? labelled('ids', chalk.dim(someRequestIds(finding))) : []),
  ];
}

/** A line for each mistake, to stay on the screen when the findings have scrolled off it. */
export function recapLines(groups: FindingGroup[]): string[] {
  const costOf = ({ units }: FindingGroup): string => (units > 0 ? counted(units, 'unit') : '');
  const nameWidth = Math.max(...groups.map(({ mistake }) => mistake.length));
  const costWidth = Math.max(...groups.map((group) => costOf(group).length));
  return groups.map((group) => {
    const name = markedName(group) + ' '.repeat(nameWidth - group.mistake.length);
    const cost = costWidth > 0 ? [chalk.yellow(costOf(group).padStart(costWidth))] : [];
    const summary = WORDINGS[group.mistake].summary;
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
