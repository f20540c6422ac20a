import chalk from 'chalk';
import type { TrialResult } from '../check/run-trial.ts';
import type { SearchSpace } from '../check/search/exhaustive.ts';
import type { FuzzResult, SearchPlan } from '../check/search/fuzz.ts';
import { scriptOf } from '../check/trials/scenario.ts';
import { sourceOf } from '../check/trials/select.ts';
import { formatRule, type Rule } from '../faults/rule.ts';
import { counted } from '../findings/phrases.ts';
import { printable } from '../input/printable.ts';
import { formatDuration } from '../time/duration.ts';
import { explanations, page, type Rerun, recap } from './check-text.ts';
import { labelled, verdictLine } from './finding-text.ts';

const andList = new Intl.ListFormat('en-GB');

/** What a search is about to do. */
export function planText({ budget, count, space, estimateMs }: SearchPlan): string {
  const attempts = `The client makes up to ${counted(budget, 'attempt')} at an operation.`;
  if (!space)
    return `${attempts} Trying up to ${counted(count, 'random sequence')}, each with fewer faults than that on any one.`;
  return `${attempts} There are ${counted(count, 'sequence')} to try, of up to ${counted(space.depth, 'fault')}, which will take about ${formatDuration(estimateMs ?? 0)}. ${leftOutText(space)}`.trimEnd();
}

export function fuzzText(outcome: FuzzResult, rerun: Rerun, isVerbose = false): string {
  const { verdict, results, explored } = outcome;
  const ending = [
    ...verdictLine(verdict, fuzzSummary(outcome)),
    ...recap(results),
    ...(explored ? coverage(explored) : []),
  ];
  return page([...explanations(results, rerun, isVerbose), ending]);
}

export function fuzzSummary({
  verdict,
  isComplete,
  error,
  results,
  runs,
  budget,
  script,
  explored,
}: FuzzResult): string {
  const last = results.at(-1) as TrialResult;
  if (script) {
    return `It takes ${counted(script.length, 'fault')} to break the client: ${scriptText(script)}. Saved as ${printable(sourceOf(last.trial))}.`;
  }
  if (!isComplete)
    return `${error ? 'Stopped by an error' : 'Interrupted'} after ${counted(runs, 'run')}, none of which broke the client.`;
  if (budget === null) return `${last.trial.name} must pass first, so no sequence was tried.`;
  const cleared = explored
    ? `None of the ${counted(runs, 'sequence')} of up to ${counted(explored.depth, 'fault')} broke the client.`
    : `No sequence of faults broke the client in ${counted(runs, 'run')}.`;
  return verdict === 'pass'
    ? cleared
    : `${cleared} But ${last.trial.name} proved nothing: ${scriptText(scriptOf(last.trial))}.`;
}

export function scriptText(script: Rule[]): string {
  return script.map((rule) => chalk.magenta(printable(formatRule(rule)))).join(', ');
}

function coverage(explored: NonNullable<FuzzResult['explored']>): string[] {
  const { tried, sequences, inconclusive, clearedDepth, depth, targets, faults } = explored;
  const sentences = [
    `${tried} of ${counted(sequences, 'sequence')}, on ${andList.format(targets)}.`,
    ...(inconclusive > 0 ? [`${inconclusive} proved nothing.`] : []),
    ...(clearedDepth > 0 && clearedDepth < depth ? [`All of up to ${counted(clearedDepth, 'fault')} passed.`] : []),
    leftOutText(explored),
  ];
  return [...labelled('tried', sentences.join(' ')), ...labelled('faults', faults.join(', '))];
}

function leftOutText({ leftOut: { unreachable, beyondAttempts } }: SearchSpace): string {
  const parts = [
    ...(unreachable > 0 ? [`${unreachable} with a fault that a replay cannot meet`] : []),
    ...(beyondAttempts > 0 ? [`${beyondAttempts} that would use up the client's attempts`] : []),
  ];
  return parts.length > 0 ? `Left out: ${parts.join(', and ')}.` : '';
}
