import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import { type CheckResult, NEEDS_BASELINE } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { printable } from '../input/printable.ts';
import type { Finding } from '../judge/finding.ts';
import { groupBy } from '../judge/operations.ts';
import { counted } from '../judge/phrases.ts';
import { findingText, labelled, labelledWidth, PAINT, underLabel, verdictLine, wrapped } from './finding-text.ts';

const OUTPUT_LINES = 6;
/** With no attempt to show, the output is all there is, and Node prints its error above the stack. */
const CRASH_LINES = 20;
const OUTCOMES = { pass: 'passed', fail: 'failed', inconclusive: 'proved nothing' };

/** The command line that runs a trial again. Null if there is none. */
export type Rerun = (result: TrialResult) => string | null;

interface Showing {
  result: TrialResult;
  finding: Finding;
}

/** What follows the table: each distinct mistake once, then each doubt, then the verdict. */
export function checkText({ verdict, isComplete, results, skipped, untried }: CheckResult, rerun: Rerun): string {
  const count = results.filter((result) => result.verdict === verdict).length;
  const unrun = skipped.filter(({ reason }) => reason === NEEDS_BASELINE).length;
  const leftOut = skipped.length > 0 ? ` ${skipped.length} skipped.` : '';
  let summary = `${count} of ${counted(results.length, 'trial')} ${OUTCOMES[verdict]}.${mistakeCounts(results)}${leftOut}`;
  if (unrun > 0) summary = `happy-path must pass first, so ${counted(unrun, 'trial')} did not run.`;
  else if (!isComplete) summary = `Interrupted after ${counted(results.length, 'trial')}.${mistakeCounts(results)}`;
  const reasons = [...groupBy(skipped, ({ reason }) => (unrun > 0 || !isComplete ? null : reason))];
  const ending = [
    ...verdictLine(verdict, summary),
    ...reasons.flatMap(([reason, alike]) =>
      labelled('skipped', `${alike.map(({ trial }) => printable(trial.name)).join(', ')}: ${reason}`),
    ),
    ...(verdict === 'pass'
      ? underLabel(
          'untried',
          untried.map(({ what, how }) => `${what}: ${chalk.cyan(how)}`),
        )
      : []),
  ];
  return page([...explanations(results, rerun), ending]);
}

export function page(blocks: string[][]): string {
  return blocks.map((lines) => `\n${lines.join('\n')}`).join('\n');
}

export function explanations(results: TrialResult[], rerun: Rerun): string[][] {
  const doubtful = groupBy(results, ({ doubts }) => doubts.join(' ').replace(/\d/g, '') || null);
  const noted = groupBy(results, ({ notes }) => notes.join(' ') || null);
  return [
    ...[...noted].map(([notes, alike]) => wrapped(`${chalk.cyan('note')} ${namesOf(alike)}: ${notes}`)),
    ...mistakesIn(results).map((showings) => {
      const { result, finding } = showings.reduce((best, next) =>
        isClearer(next.finding, best.finding) ? next : best,
      );
      const trials = [...new Set([result, ...showings.map((showing) => showing.result)])];
      const names = trials.length === results.length && trials.length > 2 ? `all ${trials.length}` : namesOf(trials);
      const aftermath = result.verdict === 'fail' || result !== results[0] ? outputAndRerun(result, rerun) : [];
      return [...findingText(finding), ...labelled('trials', names), ...aftermath];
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
  ];
}

/** The showings of each mistake, errors first. */
function mistakesIn(results: TrialResult[]): [Showing, ...Showing[]][] {
  const showings = results.flatMap((result) => result.findings.map((finding) => ({ result, finding })));
  const errorsFirst = showings.toSorted((one, other) => one.finding.severity.localeCompare(other.finding.severity));
  return [...groupBy(errorsFirst, ({ finding }) => finding.mistake).values()];
}

/** The example to show is the first that costs something. */
function isClearer(finding: Finding, than: Finding): boolean {
  return finding.severity === than.severity && finding.units > 0 && than.units === 0;
}

function mistakeCounts(results: TrialResult[]): string {
  const bySeverity = groupBy(mistakesIn(results), ([{ finding }]) => finding.severity);
  const counts = [...bySeverity].map(([severity, { length }]) => counted(length, severity));
  return counts.length > 0 ? ` Found ${counts.join(' and ')}.` : '';
}

function namesOf(results: TrialResult[]): string {
  return results.map(({ trial }) => printable(trial.name)).join(', ');
}

/** The command is never wrapped, so that it can be copied. */
function outputAndRerun(result: TrialResult, rerun: Rerun): string[] {
  const lineCount = result.attempts.length === 0 ? CRASH_LINES : OUTPUT_LINES;
  const tail = result.output.slice(-lineCount).map((line) => chalk.dim(cliTruncate(line, labelledWidth())));
  const command = rerun(result);
  return [...underLabel('output', tail), ...underLabel('rerun', command ? [chalk.cyan(command)] : [])];
}
