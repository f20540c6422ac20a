import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import { type CheckResult, NEEDS_BASELINE } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { groupBy } from '../common/lists.ts';
import { type FindingGroup, groupFindings } from '../findings/finding-groups.ts';
import { waivedNotes } from '../findings/report-lines.ts';
import { printable } from '../input/printable.ts';
import { looksLikeAnError } from '../journal/printed.ts';
import { answersLine, checkSummary } from './check-summary.ts';
import {
  groupText,
  labelled,
  labelledWidth,
  PAINT,
  recapLines,
  underLabel,
  verdictLine,
  wrapped,
} from './finding-text.ts';
import { tellingLines, withNames } from './printed-text.ts';
import { trialFinder } from './run-record.ts';
import { pageWidth } from './terminal.ts';

const OUTPUT_LINES = 6;
/** With no attempt to show, the output is all there is. */
const CRASH_LINES = 20;
const RECAP_LINES = 12;

/** The command line that runs a trial again. Null if there is none. */
export type Rerun = (result: TrialResult) => string | null;

/** What follows the table: each mistake once, each doubt and note, and then what must stay on the screen. */
export function checkText(outcome: CheckResult, rerun: Rerun, isVerbose = false): string {
  const { verdict, isComplete, results, skipped, skipFlag } = outcome;
  const isCutShort = !isComplete || skipped.some(({ reason }) => reason === NEEDS_BASELINE);
  const skips = [...groupBy(isCutShort ? [] : skipped, ({ reason }) => reason)].flatMap(([reason, alike]) =>
    labelled('skipped', `${alike.map(({ trial }) => printable(trial.name)).join(', ')}: ${reason}`),
  );
  const ending = [...verdictLine(verdict, checkSummary(outcome)), ...recap(results), ...untriedLines(outcome)];
  const answers = isCutShort ? [] : [answersLine(results)];
  // It is never wrapped, so that it can be copied.
  const accepting = skipFlag ? [[`To accept what proved nothing: ${chalk.cyan(skipFlag)}`]] : [];
  return page([
    ...explanations(results, rerun, isVerbose),
    ...accepting,
    ...(skips.length > 0 ? [skips] : []),
    ...answers,
    ending,
  ]);
}

/** Only beside a pass, which might otherwise be taken for more than it is. */
export function untriedLines({ verdict, untried }: CheckResult): string[] {
  return underLabel('untried', verdict === 'pass' ? untried.map(({ what, how }) => `${what}: ${chalk.cyan(how)}`) : []);
}

/** A line for each mistake, and one for the trials with doubts. With the verdict, it fits a screen of 24 rows. */
export function recap(results: TrialResult[]): string[] {
  const lines = recapLines(mistakesIn(results));
  const doubtful = results.filter(({ doubts }) => doubts.length > 0);
  const which = doubtful.length > 2 ? `${doubtful.length} trials` : namesOf(doubtful);
  const doubt = `  ${PAINT.inconclusive.bold('?')} ${which}: ${doubtful[0]?.doubts[0]?.split('\n')[0]}`;
  return [
    ...lines.slice(0, RECAP_LINES),
    ...(lines.length > RECAP_LINES ? [`  and ${lines.length - RECAP_LINES} more, above`] : []),
    ...(doubtful.length > 0 ? [cliTruncate(doubt, pageWidth())] : []),
  ];
}

export function page(blocks: string[][]): string {
  return blocks.map((lines) => `\n${lines.join('\n')}`).join('\n');
}

export function explanations(results: TrialResult[], rerun: Rerun, isVerbose = false): string[][] {
  const doubtful = groupBy(results, ({ doubts }) => doubts.join(' ').replace(/\d/g, '') || null);
  const noted = groupBy(results, ({ notes }) => notes.join(' ') || null);
  const trialOf = trialFinder(results);
  const waived = waivedNotes(results.map(({ trial, waived }) => ({ name: trial.name, waived })));
  return [
    ...mistakesIn(results).map((group) => {
      const result = trialOf(group.findings[0]);
      const trialsWith = (wanted: string): TrialResult[] => [
        ...new Set(group.findings.filter(({ severity }) => severity === wanted).map(trialOf)),
      ];
      const trials = trialsWith(group.severity);
      const warned = trialsWith('warning').filter((one) => !trials.includes(one));
      const names = [
        trials.length === results.length && trials.length > 2 ? `all ${trials.length}` : namesOf(trials),
        ...(warned.length > 0 ? [`only a warning in ${namesOf(warned)}`] : []),
      ].join('; ');
      const aftermath = result.verdict === 'fail' || result !== results[0] ? outputAndRerun(result, rerun) : [];
      return [
        ...groupText(group, result.attempts, isVerbose, `In ${printable(result.trial.name)}: ${result.trial.about}`),
        ...labelled('trials', names),
        ...aftermath,
      ];
    }),
    ...[...doubtful.values()].map((alike) => {
      const [{ verdict, doubts }] = alike;
      const heading = `${PAINT[verdict].bold(`${verdict === 'fail' ? '✗' : '?'} ${namesOf(alike)}`)}  ${chalk.dim(verdict)}`;
      return [
        ...wrapped(heading),
        ...doubts.flatMap((doubt) => wrapped(doubt, '  ')),
        '',
        ...outputAndRerun(alike[0], rerun),
      ];
    }),
    ...(waived.length > 0 ? [waived.flatMap((note) => labelled('waived', note))] : []),
    ...[...noted].map(([notes, alike]) => wrapped(`${chalk.cyan('note')} ${namesOf(alike)}: ${notes}`)),
  ];
}

function mistakesIn(results: TrialResult[]): FindingGroup[] {
  return groupFindings(results.flatMap(({ findings }) => findings));
}

function namesOf(results: TrialResult[]): string {
  return results.map(({ trial }) => printable(trial.name)).join(', ');
}

/** The command is never wrapped, so that it can be copied. */
function outputAndRerun(result: TrialResult, rerun: Rerun): string[] {
  const lineCount = result.attempts.length === 0 ? CRASH_LINES : OUTPUT_LINES;
  // An error is shown whole, since its useful part may come last.
  const fitted = (line: string): string[] =>
    looksLikeAnError(line) || result.attempts.length === 0
      ? wrapAnsi(line, labelledWidth(), { hard: true, trim: false }).split('\n')
      : [cliTruncate(line, labelledWidth(), { position: 'middle' })];
  const tail = withNames(tellingLines(result, lineCount), result)
    .flatMap(fitted)
    .map((line) => chalk.dim(line));
  const command = rerun(result);
  return [...underLabel('output', tail), ...underLabel('rerun', command ? [chalk.cyan(command)] : [])];
}
