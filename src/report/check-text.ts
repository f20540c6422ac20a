import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import { groupBy } from '../base/common/lists.ts';
import { printable } from '../base/input/printable.ts';
import { NEEDS_BASELINE } from '../check/check.ts';
import { accountOf } from '../judge/findings/account.ts';
import { groupFindings } from '../judge/findings/finding-groups.ts';
import { looksLikeAnError } from '../simulator/journal/printed.ts';
import { answersLine } from './check-summary.ts';
import {
  accountText,
  labelled,
  labelledWidth,
  PAINT,
  recapLines,
  underLabel,
  verdictLine,
  wrapped,
} from './finding-text.ts';
import { outputOf } from './printed-text.ts';
import type { TrialRecord } from './run.ts';
import { MARKS, type Mistake, type Remark, type RunReport, trialNames } from './run-report.ts';
import { pageWidth } from './terminal.ts';

const OUTPUT_LINES = 6;
/** With no attempt to show, the output is all there is. */
const CRASH_LINES = 20;
const RECAP_LINES = 12;

/** What follows the table: each mistake once, each doubt and note, and then what must stay on the screen. */
export function checkText(report: RunReport, isVerbose = false): string {
  const { verdict, summary, isComplete, trials, mistakes, remarks, skipped, skipFlag, search, untried } = report;
  const isCutShort = !isComplete || skipped.some(({ reason }) => reason === NEEDS_BASELINE);
  const blocks = [
    ...mistakes.map((mistake) => mistakeBlock(mistake, trials, isVerbose)),
    ...remarks.map(remarkBlock),
    // It is never wrapped, so that it can be copied.
    skipFlag ? [`To accept what proved nothing: ${chalk.cyan(skipFlag)}`] : [],
    [...groupBy(isCutShort ? [] : skipped, ({ reason }) => reason)].flatMap(([reason, alike]) =>
      labelled('skipped', `${printable(alike.map(({ name }) => name).join(', '))}: ${reason}`),
    ),
    isCutShort || search ? [] : answersLine(trials),
    [
      ...verdictLine(verdict, summary),
      ...recap(report),
      ...(search ? [...labelled('tried', search.tried), ...labelled('faults', search.faults.join(', '))] : []),
      // A pass might otherwise be taken for more than it is.
      ...underLabel('untried', verdict === 'pass' ? untried.map(({ what, how }) => `${what}: ${chalk.cyan(how)}`) : []),
    ],
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? `\n${lines.join('\n')}` : [])).join('\n');
}

/** For `--bail`: the gravest mistake of the first trial that failed, on one screen. */
export function firstMistakeText(report: RunReport, isVerbose = false): string {
  const failed = report.trials.find(({ verdict }) => verdict === 'fail');
  const [group] = groupFindings(failed?.findings ?? []);
  if (!failed || !group || isVerbose) return checkText(report, isVerbose);
  const why = group.severity === 'warning' ? 'With --strict, a warning fails too. ' : '';
  const account = accountOf(group, failed.attempts);
  const facts = account.facts.filter(({ label }) => label !== 'rows');
  const lines = accountText({ ...account, facts, request: [] }, false, `In ${trialNames([failed])}: ${failed.about}`);
  return [...lines, '', ...verdictLine('fail', `${why}Fix that, and run this again to see what is next.`)].join('\n');
}

function mistakeBlock(mistake: Mistake, [baseline]: TrialRecord[], isVerbose: boolean): string[] {
  const { trial, where } = mistake;
  return [
    ...accountText(mistake, isVerbose, `In ${trialNames([trial])}: ${trial.about}`),
    ...labelled('trials', where),
    ...(trial.verdict === 'fail' || trial !== baseline ? outputAndRerun(trial) : []),
  ];
}

function remarkBlock({ kind, text, trials }: Remark): string[] {
  const [first] = trials;
  if (!first) return labelled(kind.toLowerCase(), text);
  if (kind === 'Note') return wrapped(`${chalk.cyan('note')} ${trialNames(trials)}: ${text}`);
  const { verdict } = first;
  const heading = `${PAINT[verdict].bold(`${MARKS[verdict]} ${trialNames(trials)}`)}  ${chalk.dim(verdict)}`;
  return [...wrapped(heading), ...wrapped(text, '  '), '', ...outputAndRerun(first)];
}

/** A line for each mistake, and one for the trials with doubts. With the verdict, it fits a screen of 24 rows. */
function recap({ mistakes, trials }: RunReport): string[] {
  const lines = recapLines(mistakes);
  const doubtful = trials.filter(({ doubts }) => doubts.length > 0);
  const which = doubtful.length > 2 ? `${doubtful.length} trials` : trialNames(doubtful);
  const verdict = doubtful[0]?.verdict ?? 'inconclusive';
  const doubt = `  ${PAINT[verdict].bold(MARKS[verdict])} ${which}: ${doubtful[0]?.doubts[0]?.split('\n')[0]}`;
  return [
    ...lines.slice(0, RECAP_LINES),
    ...(lines.length > RECAP_LINES ? [`  and ${lines.length - RECAP_LINES} more, above`] : []),
    ...(doubtful.length > 0 ? [cliTruncate(doubt, pageWidth())] : []),
  ];
}

/** The flags are never wrapped, so that they can be copied. */
function outputAndRerun(trial: TrialRecord): string[] {
  const { attempts, rerun } = trial;
  // An error is shown whole, since its useful part may come last.
  const fitted = (line: string): string[] =>
    looksLikeAnError(line) || attempts.length === 0
      ? wrapAnsi(line, labelledWidth(), { hard: true, trim: false }).split('\n')
      : [cliTruncate(line, labelledWidth(), { position: 'middle' })];
  const output = outputOf(trial, attempts.length === 0 ? CRASH_LINES : OUTPUT_LINES).flatMap(fitted);
  const dimmed = output.map((line) => chalk.dim(line));
  return [
    ...underLabel('output', dimmed),
    ...(rerun ? [...underLabel('rerun', [chalk.cyan(rerun.flags)]), ...labelled('', chalk.dim(rerun.hint))] : []),
  ];
}
