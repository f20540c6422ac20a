import type { CheckResult } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { counted } from '../common/phrases.ts';
import { wasteOf } from '../findings/finding.ts';
import { groupFindings } from '../findings/finding-groups.ts';
import { groupLines, waivedNotes } from '../findings/report-lines.ts';
import { mostTelling } from '../journal/printed.ts';
import { SECOND_MS } from '../time/duration.ts';
import type { Rerun } from './check-text.ts';
import { escaped } from './page/html.ts';
import { withNames } from './printed-text.ts';
import { INCOMPLETE, type Search } from './run-record.ts';

const OUTPUT_LINES = 40;

/**
 * A test case for each trial, and for each sequence of a search. An inconclusive one is an error, since it fails the
 * command too, and so is a run that was cut short.
 */
export function checkJunit(suite: string, outcome: CheckResult, rerun: Rerun, search: Search | null = null): string {
  const { results, skipped, skipFlag, untried, isComplete, error } = outcome;
  const testCase = (name: string, durationMs: number, content: string): string =>
    `    <testcase classname="${suite}" name="${escaped([name])}" time="${seconds(durationMs)}">${content}</testcase>`;
  const sequences = (search?.sequences ?? []).filter(({ name }) => !results.some(({ trial }) => trial.name === name));
  const doubtful = '<error type="inconclusive" message="This sequence proved nothing."/>';
  const cutShort = `<error type="incomplete" message="${INCOMPLETE}">${escaped(error?.message.split('\n') ?? [])}</error>`;
  const cases = [
    ...results.map((result) =>
      testCase(result.trial.name, result.durationMs, contentOf(result, rerun(result), skipFlag)),
    ),
    ...sequences.map(({ name, faults, verdict, durationMs }) =>
      testCase(`${name}: ${faults}`, durationMs, verdict === 'pass' ? '' : doubtful),
    ),
    ...skipped.map(({ trial, reason }) => testCase(trial.name, 0, `<skipped message="${escaped([reason])}"/>`)),
    ...(isComplete ? [] : [testCase('incomplete', 0, cutShort)]),
  ];
  const count = (element: string): number => cases.filter((one) => one.includes(`<${element} `)).length;
  const totalMs = [...results, ...sequences].reduce((sum, { durationMs }) => sum + durationMs, 0);
  const remarks = [
    ...(search?.sentences ?? []),
    `Wasted: ${counted(wasteOf(results), 'unit')}.`,
    ...untried.map(({ what, how }) => `Not tried: ${what} (${how}).`),
  ];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="${suite}" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}" time="${seconds(totalMs)}">`,
    ...cases,
    `    <system-out>${escaped(remarks)}</system-out>`,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function contentOf(result: TrialResult, command: string | null, skipFlag: string | null): string {
  const { verdict, findings, doubts, notes, attempts } = result;
  const output = withNames(mostTelling(result.printed, OUTPUT_LINES), result);
  const groups = groupFindings(findings);
  const account = [
    ...doubts.flatMap((doubt) => doubt.split('\n')),
    ...(verdict === 'inconclusive' && skipFlag ? [`To accept what proved nothing: ${skipFlag}`] : []),
    ...notes,
    ...groups.flatMap((group) => groupLines(group, attempts)),
    ...waivedNotes([result]).map((note) => `waived: ${note}`),
    `trial: ${result.trial.about}`,
  ];
  if (verdict === 'pass') return `<system-out>${escaped([...account, ...output])}</system-out>`;
  const element = verdict === 'fail' ? 'failure' : 'error';
  const message = escaped([doubts[0]?.split('\n')[0] ?? groups.map(({ mistake }) => mistake).join(', ')]);
  const details = escaped(command ? [...account, `rerun: ${command}`] : account);
  return `<${element} type="${verdict}" message="${message}">${details}</${element}><system-out>${escaped(output)}</system-out>`;
}

function seconds(ms: number): string {
  return (ms / SECOND_MS).toFixed(3);
}
