import chalk from 'chalk';
import { groupBy } from '../base/common/lists.ts';
import { andList, counted } from '../base/common/phrases.ts';
import { type CheckResult, NEEDS_BASELINE } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { type Finding, wasteOf } from '../judge/findings/finding.ts';
import { groupFindings, isHarm } from '../judge/findings/finding-groups.ts';
import type { Answer } from '../judge/judge.ts';
import { QUESTIONS } from '../judge/mistakes.ts';
import { QUESTION_NAMES } from '../judge/words/list.ts';
import { PAINT, wrapped } from './finding-text.ts';

const OUTCOMES = { pass: 'passed', fail: 'failed', inconclusive: 'proved nothing' };

/** The verdict in a few sentences: money and rows, the protocol, the trials, and how much was at stake. */
export function checkSummary({ verdict, isComplete, error, results, skipped }: CheckResult): string {
  const [baseline] = results;
  const unrun = skipped.filter(({ reason }) => reason === NEEDS_BASELINE).length;
  const hasFindings = results.some(({ findings }) => findings.length > 0);
  const countOf = (wanted: string): number => results.filter((result) => result.verdict === wanted).length;
  if (unrun > 0 || !isComplete || !baseline) {
    const why =
      unrun > 0
        ? `happy-path must pass first, so ${counted(unrun, 'trial')} did not run.`
        : `${error ? 'Stopped by an error' : 'Interrupted'} after ${counted(results.length, 'trial')}.`;
    return hasFindings ? `${why} ${findingsSummary(results)}` : why;
  }
  const others = [
    ...(verdict === 'fail' && countOf('inconclusive') > 0 ? [`${countOf('inconclusive')} proved nothing.`] : []),
    ...(skipped.length > 0 ? [`${skipped.length} skipped.`] : []),
  ];
  return [
    findingsSummary(results),
    `${countOf(verdict)} of ${counted(results.length, 'trial')} ${OUTCOMES[verdict]}.`,
    ...others,
    `The baseline had ${counted(baseline.rowCount, 'row')} and ${counted(baseline.units, 'unit')}.`,
  ].join(' ');
}

export function findingsSummary(results: TrialResult[]): string {
  const findings = results.flatMap((result) => result.findings);
  const harms = findings.filter(isHarm);
  const harmed = results.filter((result) => result.findings.some(isHarm)).length;
  const rows = new Set(harms.flatMap((finding) => finding.rows)).size;
  const units = wasteOf(results);
  const damage = [
    ...(harmed > 0 ? [`harm ${rows > 0 ? `to ${counted(rows, 'row')} ` : ''}in ${counted(harmed, 'trial')}`] : []),
    ...(units > 0 ? [`${counted(units, 'unit')} wasted`] : []),
  ];
  const isSure = results.every(({ verdict }) => verdict === 'pass');
  const waived = [...new Set(results.flatMap((result) => result.waived.map(({ mistake }) => mistake)))];
  return [
    `Money and rows: ${damage.join(', ') || (isSure && waived.length === 0 ? 'no harm' : 'no harm seen')}.`,
    `Protocol: ${severityCounts(findings.filter((finding) => !isHarm(finding))) || 'no mistake'}.`,
    ...(waived.length > 0 ? [`Waived ${waived.join(', ')}.`] : []),
  ].join(' ');
}

function severityCounts(findings: Finding[]): string {
  const bySeverity = [...groupBy(groupFindings(findings), ({ severity }) => severity)].sort(([one], [other]) =>
    one.localeCompare(other),
  );
  return andList(bySeverity.map(([severity, { length }]) => counted(length, severity)));
}

/** The five questions, over all trials. A question is ticked if it holds in every trial that asks it, and left out if none does. */
export function answersLine(results: Partial<Pick<TrialResult, 'answers' | 'findings'>>[]): string[] {
  const errors = results.flatMap(({ findings = [] }) => findings.filter(({ severity }) => severity === 'error'));
  const marked = QUESTIONS.flatMap((question) => {
    const has = (answer: Answer): boolean => results.some(({ answers }) => answers?.[question] === answer);
    const shown = (mark: string, more = ''): string =>
      `${mark} ${QUESTION_NAMES[question]}${more}`.replaceAll(' ', '\u00a0');
    const alsoBreaks = (one: Finding): boolean =>
      question === 'retriedProperly' ? one.mistake === 'never-retried' : isHarm(one);
    const isError = errors.some((one) => one.question === question || alsoBreaks(one));
    if (has('broken')) return isError ? PAINT.error(shown('✗')) : PAINT.warning(shown('!'));
    if (has('unknown')) return chalk.dim(shown('?'));
    if (question === 'finished' && has('unasked')) return chalk.dim(shown('–', ', unless told to wait'));
    return has('holds') ? PAINT.pass(shown('✓')) : [];
  });
  return wrapped(marked.join('  ')).map((line) => line.replaceAll('\u00a0', ' '));
}
