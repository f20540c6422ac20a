import chalk from 'chalk';
import wrapAnsi from 'wrap-ansi';
import { describeUnits } from '../journal/describe.ts';
import { summaryTable } from '../journal/timeline.ts';
import type { Finding } from '../judge/finding.ts';
import { describeRule, someRequestIds } from '../judge/report-lines.ts';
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

/** A finding for people: what happened, its timeline, its cost and its fix. */
export function findingText(finding: Finding, aside = ''): string[] {
  const { mistake, severity, message, attempts, units, fix } = finding;
  const [headings = '', ...rows] = summaryTable(attempts, {
    maxRows: TIMELINE_ROWS,
    maxWidth: pageWidth() - 4,
    events: finding.events,
  });
  return [
    `${PAINT[severity].bold(`${severity === 'error' ? '✗' : '!'} ${mistake}`)}  ${chalk.dim([severity, aside].filter(Boolean).join(', '))}`,
    ...wrapped(message, '  '),
    '',
    ...[chalk.dim(headings), ...rows].map((line) => `    ${line}`),
    '',
    ...labelled('cost', units > 0 ? chalk.yellow(describeUnits(units)) : 'no extra units'),
    ...labelled('fix', fix),
    ...labelled('rule', describeRule(finding)),
    ...labelled('ids', chalk.dim(someRequestIds(finding))),
  ];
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
