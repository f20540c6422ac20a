import type { CheckResult } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { groupFindings } from '../findings/finding-groups.ts';
import { groupLines } from '../findings/report-lines.ts';
import { printable } from '../input/printable.ts';
import { mostTelling } from '../journal/printed.ts';
import { SECOND_MS } from '../time/duration.ts';
import type { Rerun } from './check-text.ts';
import { withNames } from './printed-text.ts';
import { INCOMPLETE } from './run-record.ts';

const OUTPUT_LINES = 40;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A test case for each trial. An inconclusive one is an error, since it fails the command too, and so is an interrupt. */
export function checkJunit(suite: string, { results, skipped, isComplete, error }: CheckResult, rerun: Rerun): string {
  const count = (wanted: string): number => results.filter(({ verdict }) => verdict === wanted).length;
  const interrupts = isComplete
    ? []
    : [`<error type="incomplete" message="${INCOMPLETE}">${xml(error?.message.split('\n') ?? [])}</error>`];
  const totals = [
    `tests="${results.length + skipped.length + interrupts.length}"`,
    `failures="${count('fail')}"`,
    `errors="${count('inconclusive') + interrupts.length}"`,
    `skipped="${skipped.length + results.filter(({ unjudged }) => unjudged.length > 0).length}"`,
    `time="${seconds(results.reduce((sum, { durationMs }) => sum + durationMs, 0))}"`,
  ].join(' ');
  const testCase = (name: string, durationMs: number, content: string): string =>
    `    <testcase classname="${suite}" name="${xml([name])}" time="${seconds(durationMs)}">${content}</testcase>`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="${suite}" ${totals}>`,
    ...results.map((result) => testCase(result.trial.name, result.durationMs, contentOf(result, rerun(result)))),
    ...skipped.map(({ trial, reason }) => testCase(trial.name, 0, `<skipped message="${xml([reason])}"/>`)),
    ...interrupts.map((error) => testCase('incomplete', 0, error)),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function contentOf(result: TrialResult, command: string | null): string {
  const { verdict, findings, doubts, notes, unjudged, attempts } = result;
  const output = withNames(mostTelling(result.printed, OUTPUT_LINES), result);
  const groups = groupFindings(findings);
  const account = [
    ...doubts.flatMap((doubt) => doubt.split('\n')),
    ...notes,
    ...groups.flatMap((group) => groupLines(group, attempts)),
  ];
  const skip = unjudged.length > 0 ? `<skipped message="${xml(unjudged)}"/>` : '';
  if (verdict === 'pass') return `${skip}<system-out>${xml([...account, ...output])}</system-out>`;
  const element = verdict === 'fail' ? 'failure' : 'error';
  const message = xml([doubts[0]?.split('\n')[0] ?? groups.map(({ harm }) => harm).join(', ')]);
  const details = xml(command ? [...account, `rerun: ${command}`] : account);
  return `<${element} type="${verdict}" message="${message}">${details}</${element}><system-out>${xml(output)}</system-out>`;
}

function seconds(ms: number): string {
  return (ms / SECOND_MS).toFixed(3);
}

function xml(lines: string[]): string {
  return lines
    .map(printable)
    .join('\n')
    .replace(/[&<>"]/g, (character) => ENTITIES[character] as string);
}
