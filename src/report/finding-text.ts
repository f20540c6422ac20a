import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import { counted } from '../base/common/phrases.ts';
import type { Account } from '../judge/findings/account.ts';
import type { FindingGroup } from '../judge/findings/finding-groups.ts';
import { storedLines } from '../judge/findings/stored-beside-given.ts';
import type { Verdict } from '../judge/verdict.ts';
import { WORDINGS } from '../judge/words/list.ts';
import { summaryTable } from '../simulator/journal/timeline.ts';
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

/** A mistake for people. `setting` says what its example's trial did. */
export function accountText(account: Account, isVerbose = false, setting?: string): string[] {
  const { findings, units, severity, example, request, facts } = account;
  const inset = ([headings, ...rows]: string[]): string[] =>
    headings === undefined ? [] : [...[chalk.dim(headings), ...rows].map((line) => `    ${line}`), ''];
  const table = { maxRows: TIMELINE_ROWS, maxWidth: pageWidth() - 4, events: example.events };
  return [
    `${markedName(account)}  ${chalk.dim(severity + (findings.length > 1 ? `, one of ${findings.length}` : ''))}`,
    ...wrapped(example.message, '  '),
    ...(setting ? wrapped(setting, '  ').map((line) => chalk.dim(line)) : []),
    '',
    ...inset(summaryTable(example.attempts, table)),
    ...inset(storedLines(example)),
    ...(request.length > 0 ? labelled('request', request.join('\n')) : []),
    ...facts
      .filter(({ label }) => isVerbose || (label !== 'rule' && label !== 'ids'))
      .flatMap(({ label, text }) => labelled(label, label === 'cost' && units > 0 ? chalk.yellow(text) : text)),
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
