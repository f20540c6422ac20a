import type { CheckResult } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { printable } from '../input/printable.ts';
import { groupBy } from '../judge/operations.ts';
import { findingLines } from '../judge/report-lines.ts';
import { SECOND_MS } from '../time/duration.ts';
import type { Rerun } from './check-text.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A test case for each trial. An inconclusive one is an error, since it fails the command too. */
export function checkJunit(suite: string, { results, skipped }: CheckResult, rerun: Rerun): string {
  const count = (wanted: string): number => results.filter(({ verdict }) => verdict === wanted).length;
  const totals = `tests="${results.length + skipped.length}" failures="${count('fail')}" errors="${count('inconclusive')}" skipped="${skipped.length}"`;
  const testCase = (name: string, durationMs: number, content: string): string =>
    `    <testcase classname="${suite}" name="${xml([name])}" time="${(durationMs / SECOND_MS).toFixed(3)}">${content}</testcase>`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="${suite}" ${totals}>`,
    ...results.map((result) => testCase(result.trial.name, result.durationMs, contentOf(result, rerun(result)))),
    ...skipped.map(({ trial, reason }) => testCase(trial.name, 0, `<skipped message="${xml([reason])}"/>`)),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function contentOf({ verdict, findings, doubts, notes, output }: TrialResult, command: string | null): string {
  const byMistake = groupBy(findings, ({ mistake }) => mistake);
  const account = [
    ...doubts,
    ...notes,
    ...[...byMistake.values()].flatMap((alike) => findingLines(alike[0], alike.length - 1)),
  ];
  if (verdict === 'pass') return `<system-out>${xml([...account, ...output])}</system-out>`;
  const element = verdict === 'fail' ? 'failure' : 'error';
  const message = xml([doubts[0] ?? [...byMistake.keys()].join(', ')]);
  const details = xml(command ? [...account, `rerun: ${command}`] : account);
  return `<${element} type="${verdict}" message="${message}">${details}</${element}><system-out>${xml(output)}</system-out>`;
}

function xml(lines: string[]): string {
  return lines
    .map(printable)
    .join('\n')
    .replace(/[&<>"]/g, (character) => ENTITIES[character] as string);
}
