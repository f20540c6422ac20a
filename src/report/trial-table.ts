import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { counted } from '../base/common/phrases.ts';
import { printable } from '../base/input/printable.ts';
import { formatDuration } from '../base/time/duration.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { mostTelling } from '../simulator/journal/printed.ts';
import { timeline } from '../simulator/journal/timeline.ts';
import { PAINT } from './finding-text.ts';
import { MARKS } from './run-report.ts';
import { pageWidth } from './terminal.ts';

const NAME_WIDTHS = { least: 16, most: 27 };
const MIN_FINDINGS_WIDTH = 20;
const MAX_PRINTED = 200;

/** The room for these trials' names. The findings get the rest. */
export function nameWidthFor(names: string[]): number {
  return Math.min(NAME_WIDTHS.most, Math.max(NAME_WIDTHS.least, ...names.map((name) => name.length)));
}

export function trialHeadings(nameWidth: number): string {
  return chalk.dim(`${cells(' ', fitted('trial', nameWidth), 'verdict', ['attempts', 'units', 'time'])}findings`);
}

export function trialRow(result: TrialResult, nameWidth: number): string[] {
  const { trial, verdict, attempts, units, durationMs, findings, waived } = result;
  const names = new Set([
    ...findings.map(({ mistake, severity }) => PAINT[severity](mistake)),
    ...waived.map(({ mistake }) => chalk.dim(`${mistake} (waived)`)),
  ]);
  const mark = verdict === 'pass' && findings.length > 0 ? 'warning' : verdict;
  const figures = [String(attempts.length), String(units), formatDuration(durationMs)];
  const name = fitted(printable(trial.name), nameWidth);
  const start = cells(PAINT[mark](MARKS[mark]), name, PAINT[verdict](verdict), figures);
  const indent = stringWidth(start);
  const lines = wrapAnsi([...names].join(', '), Math.max(MIN_FINDINGS_WIDTH, pageWidth() - indent)).split('\n');
  return lines.map((line, index) => ((index === 0 ? start : ' '.repeat(indent)) + line).trimEnd());
}

/** For `--verbose`: the trial's attempts, and among them what each process printed. */
export function trialDetails({ attempts, events, printed }: TrialResult): string[] {
  const shown = mostTelling(printed, MAX_PRINTED);
  const more = printed.length - shown.length;
  const leftOut = more > 0 ? [`${counted(more, 'more line')} of output not shown.`] : [];
  const lines = [...timeline(attempts, events, shown), ...leftOut];
  return [...lines.map((line) => chalk.dim(`      ${line}`)), ''];
}

function cells(mark: string, name: string, verdict: string, [attempts = '', units = '', time = '']: string[]): string {
  // The verdict and the attempts share one width, so that `inconclusive` fits.
  const count = attempts.padStart(17 - stringWidth(verdict));
  return `  ${mark} ${name} ${verdict}${count} ${units.padStart(6)} ${time.padStart(6)}  `;
}

function fitted(name: string, width: number): string {
  const short = cliTruncate(name, width, { position: 'middle' });
  return short + ' '.repeat(width - stringWidth(short));
}
