import { counted } from '../base/common/phrases.ts';
import { SECOND_MS } from '../base/time/duration.ts';
import { accountOf } from '../judge/findings/account.ts';
import { groupFindings } from '../judge/findings/finding-groups.ts';
import { accountLines } from '../judge/findings/report-lines.ts';
import { escaped } from './page/html.ts';
import { outputOf } from './printed-text.ts';
import type { TrialRecord } from './run.ts';
import { mistakesOf, type RunReport, searchSentences } from './run-report.ts';

const OUTPUT_LINES = 40;

/**
 * A test case for each trial, and for each sequence of a search. An inconclusive one is an error, since it fails the
 * command too, and so is a run that was cut short.
 */
export function checkJunit(report: RunReport): string {
  const { title, trials, skipped, search, untried, isComplete, error, warnings } = report;
  const testCase = (name: string, durationMs = 0, content = ''): string =>
    `    <testcase classname="${title}" name="${escaped([name])}" time="${seconds(durationMs)}">${content}</testcase>`;
  const sequences = (search?.sequences ?? []).filter(({ name }) => !trials.some((trial) => trial.name === name));
  const doubtful = '<error type="inconclusive" message="This sequence proved nothing."/>';
  const cutShort = `<error type="incomplete" message="The run was cut short.">${escaped(error?.split('\n') ?? [])}</error>`;
  const cases = [
    ...trials.map((trial) => testCase(trial.name ?? '', trial.durationMs, contentOf(trial, report))),
    ...sequences.map(({ name, faults, verdict, durationMs }) =>
      testCase(`${name}: ${faults}`, durationMs, verdict === 'pass' ? '' : doubtful),
    ),
    ...skipped.map(({ name, reason }) => testCase(name, 0, `<skipped message="${escaped([reason])}"/>`)),
    ...(isComplete ? [] : [testCase('incomplete', 0, cutShort)]),
  ];
  const count = (element: string): number => cases.filter((one) => one.includes(`<${element} `)).length;
  const totalMs = [...trials, ...sequences].reduce((sum, { durationMs = 0 }) => sum + durationMs, 0);
  const properties = warnings.map(({ kind, text }) => `<property name="${kind}" value="${escaped([text])}"/>`);
  const remarks = [
    ...(search ? searchSentences(search) : []),
    `Wasted: ${counted(report.wastedUnits, 'unit')}.`,
    ...report.remarks.flatMap(({ kind, text, trials }) => (trials.length > 0 ? [] : `${kind}: ${text}`)),
    ...untried.map(({ what, how }) => `Not tried: ${what} (${how}).`),
  ];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="${title}" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}" time="${seconds(totalMs)}">`,
    ...(properties.length > 0 ? [`    <properties>${properties.join('')}</properties>`] : []),
    ...cases,
    `    <system-out>${escaped(remarks)}</system-out>`,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function contentOf(trial: TrialRecord, { skipFlag }: RunReport): string {
  const { verdict, findings, doubts, notes, attempts, rerun } = trial;
  const output = outputOf(trial, OUTPUT_LINES);
  const account = [
    ...doubts.flatMap((doubt) => doubt.split('\n')),
    ...(verdict === 'inconclusive' && skipFlag ? [`To accept what proved nothing: ${skipFlag}`] : []),
    ...notes,
    ...groupFindings(findings).flatMap((group) => accountLines(accountOf(group, attempts))),
    `trial: ${trial.about}`,
  ];
  if (verdict === 'pass') return `<system-out>${escaped([...account, ...output])}</system-out>`;
  const element = verdict === 'fail' ? 'failure' : 'error';
  const message = escaped([doubts[0]?.split('\n')[0] ?? mistakesOf(trial)]);
  const details = escaped(rerun ? [...account, `rerun: ${rerun.flags}`, rerun.hint] : account);
  return `<${element} type="${verdict}" message="${message}">${details}</${element}><system-out>${escaped(output)}</system-out>`;
}

function seconds(ms: number): string {
  return (ms / SECOND_MS).toFixed(3);
}
