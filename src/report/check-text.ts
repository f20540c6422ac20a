import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import { type CheckResult, NEEDS_BASELINE } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { groupBy } from '../common/lists.ts';
import { counted } from '../common/phrases.ts';
import { wasteOf } from '../findings/finding.ts';
import { type FindingGroup, groupFindings } from '../findings/finding-groups.ts';
import { waivedNotes } from '../findings/report-lines.ts';
import { QUESTION_NAMES } from '../findings/words/list.ts';
import { printable } from '../input/printable.ts';
import { looksLikeAnError } from '../journal/printed.ts';
import type { Answer } from '../judge/judge.ts';
import { QUESTIONS } from '../judge/mistakes.ts';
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
import { outcomeOf, trialFinder } from './run-record.ts';
import { pageWidth } from './terminal.ts';
import { aboutTrial } from './trial-sentences.ts';

const OUTPUT_LINES = 6;
/** With no attempt to show, the output is all there is. */
const CRASH_LINES = 20;
const RECAP_LINES = 14;
const OUTCOMES = { pass: 'passed', fail: 'failed', inconclusive: 'proved nothing' };

/** The command line that runs a trial again. Null if there is none. */
export type Rerun = (result: TrialResult) => string | null;

/** What follows the table: each harm once, each doubt and note, and then what must stay on the screen. */
export function checkText(outcome: CheckResult, rerun: Rerun, isVerbose = false): string {
  const { verdict, isComplete, results, skipped } = outcome;
  const isCutShort = !isComplete || skipped.some(({ reason }) => reason === NEEDS_BASELINE);
  const skips = [...groupBy(isCutShort ? [] : skipped, ({ reason }) => reason)].flatMap(([reason, alike]) =>
    labelled('skipped', `${alike.map(({ trial }) => printable(trial.name)).join(', ')}: ${reason}`),
  );
  const ending = [...verdictLine(verdict, checkSummary(outcome)), ...recap(results), ...untriedLines(outcome)];
  const answers = isCutShort ? [] : [answersLine(results)];
  return page([...explanations(results, rerun, isVerbose), ...(skips.length > 0 ? [skips] : []), ...answers, ending]);
}

/** Only beside a pass, which might otherwise be taken for more than it is. */
export function untriedLines({ verdict, untried }: CheckResult): string[] {
  return underLabel('untried', verdict === 'pass' ? untried.map(({ what, how }) => `${what}: ${chalk.cyan(how)}`) : []);
}

export function checkSummary({ verdict, isComplete, error, results, skipped }: CheckResult): string {
  const countOf = (outcome: string): number => results.filter((result) => outcomeOf(result) === outcome).length;
  const unrun = skipped.filter(({ reason }) => reason === NEEDS_BASELINE).length;
  if (unrun > 0) return `happy-path must pass first, so ${counted(unrun, 'trial')} did not run.${wasteIn(results)}`;
  const found = mistakeCounts(results) + wasteIn(results);
  if (!isComplete)
    return `${error ? 'Stopped by an error' : 'Interrupted'} after ${counted(results.length, 'trial')}.${found}`;
  const leftOut = skipped.length > 0 ? ` ${skipped.length} skipped.` : '';
  const unjudged = countOf('unjudged') > 0 ? ` ${countOf('unjudged')} could not be judged.` : '';
  return `${countOf(verdict)} of ${counted(results.length, 'trial')} ${OUTCOMES[verdict]}.${found}${unjudged}${leftOut}${waivedIn(results)}`;
}

/** The five questions, over all trials. One that some trial should have answered, and could not, gets no tick. */
function answersLine(results: TrialResult[]): string[] {
  const errors = results.flatMap(({ findings }) => findings.filter(({ severity }) => severity === 'error'));
  const marked = QUESTIONS.map((question) => {
    const has = (answer: Answer): boolean => results.some(({ answers }) => answers[question] === answer);
    const name = QUESTION_NAMES[question].replace(' ', '\u00a0');
    const isError = errors.some(
      (one) => one.question === question || (question === 'exitedHonestly' && one.question === 'finished'),
    );
    if (has('broken')) return isError ? PAINT.error(`✗\u00a0${name}`) : PAINT.warning(`!\u00a0${name}`);
    const isSure = has('holds') && results.every(({ verdict }) => verdict !== 'inconclusive');
    return isSure ? PAINT.pass(`✓\u00a0${name}`) : PAINT.unjudged(`?\u00a0${name}`);
  });
  return wrapped(marked.join('  ')).map((line) => line.replaceAll('\u00a0', ' '));
}

/** A line for each mistake, and one for the trials with doubts. With the verdict, it fits a screen of 24 rows. */
export function recap(results: TrialResult[]): string[] {
  const lines = recapLines(mistakesIn(results));
  const doubtful = results.filter(({ doubts }) => doubts.length > 0);
  const doubt = `  ${PAINT.inconclusive.bold('?')} ${namesOf(doubtful)}: ${doubtful[0]?.doubts[0]?.split('\n')[0]}`;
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
        ...groupText(
          group,
          result.attempts,
          isVerbose,
          `In ${printable(result.trial.name)}: ${aboutTrial(result.trial)}`,
        ),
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

export function mistakeCounts(results: TrialResult[]): string {
  const bySeverity = groupBy(mistakesIn(results), ({ severity }) => severity);
  const counts = [...bySeverity.keys()]
    .sort()
    .map((severity) => counted(bySeverity.get(severity)?.length ?? 0, severity));
  return counts.length > 0 ? ` Found ${counts.join(' and ')}.` : '';
}

export function waivedIn(results: TrialResult[]): string {
  const names = [...new Set(results.flatMap(({ waived }) => waived.map(({ harm }) => harm)))];
  return names.length > 0 ? ` Waived ${names.join(', ')}.` : '';
}

export function wasteIn(results: TrialResult[]): string {
  const units = wasteOf(results);
  const trials = results.filter((result) => wasteOf([result]) > 0).length;
  return units > 0 ? ` ${counted(units, 'unit')} wasted${trials > 1 ? `, in ${trials} trials` : ''}.` : '';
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
