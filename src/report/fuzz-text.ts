import chalk from 'chalk';
import { andList, counted } from '../base/common/phrases.ts';
import { printable } from '../base/input/printable.ts';
import { formatDuration } from '../base/time/duration.ts';
import type { SearchSpace } from '../check/fuzz/exhaustive.ts';
import type { FuzzResult, SearchPlan } from '../check/fuzz/fuzz.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { scriptOf } from '../check/trials/scenario.ts';
import { formatRule, type Rule } from '../simulator/faults/rule.ts';
import { findingsSummary } from './check-summary.ts';
import type { Search } from './run.ts';

/** What a search is about to do. */
export function planText({ budget, count, space, estimateMs }: SearchPlan): string {
  const attempts = `The client makes up to ${counted(budget, 'attempt')} at an operation.`;
  if (!space)
    return `${attempts} Trying up to ${counted(count, 'random sequence')}, each with fewer faults than that on any one.`;
  return `${attempts} There are ${counted(count, 'sequence')} to try, of up to ${counted(space.depth, 'fault')}, which will take about ${formatDuration(estimateMs ?? 0)}. ${leftOutText(space)}`.trimEnd();
}

export function fuzzSummary(outcome: FuzzResult): string {
  const { verdict, isComplete, error, results, runs, budget, script, explored } = outcome;
  const last = results.at(-1) as TrialResult;
  if (script) {
    return `It takes ${counted(script.length, 'fault')} to break the client: ${scriptText(script)}. ${last.trial.source ? `Saved as ${printable(last.trial.source)}.` : 'That could not be saved.'}`;
  }
  if (!isComplete)
    return `${error ? 'Stopped by an error' : 'Interrupted'} after ${counted(runs, 'run')}, none of which broke the client.`;
  if (budget === null) return `${last.trial.name} must pass first, so no sequence was tried.`;
  const cleared = explored
    ? `None of the ${counted(runs, 'sequence')} of up to ${counted(explored.depth, 'fault')} broke the client.`
    : `No sequence of faults broke the client in ${counted(runs, 'run')}.`;
  if (verdict === 'fail') return `${cleared} But ${last.trial.name} failed. ${findingsSummary(results)}`;
  return verdict === 'pass'
    ? `${cleared} ${findingsSummary(results)}`
    : `${cleared} But ${last.trial.name} proved nothing: ${scriptText(scriptOf(last.trial))}.`;
}

export function scriptText(script: Rule[]): string {
  return script.map((rule) => chalk.magenta(printable(formatRule(rule)))).join(', ');
}

/** Null if the search never began. */
export function searchOf(outcome: FuzzResult): Search | null {
  if (outcome.faults.length === 0) return null;
  return {
    tried: triedText(outcome),
    faults: outcome.faults,
    sequences: outcome.tried.map(({ trial, verdict, durationMs }) => ({
      name: trial.name,
      faults: printable(scriptOf(trial).map(formatRule).join(', ')),
      verdict,
      durationMs: Math.round(durationMs),
    })),
  };
}

function triedText({ explored, tried, results }: FuzzResult): string {
  const inconclusive = tried.filter(({ verdict }) => verdict === 'inconclusive').length;
  const waived = tried.filter(({ hasWaived }) => hasWaived).length;
  const longest = tried.reduce((most, { trial }) => Math.max(most, scriptOf(trial).length), 0);
  const { clearedDepth = 0, depth = 0 } = explored ?? {};
  return [
    explored
      ? `${tried.length} of ${counted(explored.sequences, 'sequence')}, on ${andList(explored.targets)}.`
      : `${counted(tried.length, 'random sequence')} of up to ${counted(longest, 'fault')}, from seed ${results[0]?.seed}.`,
    inconclusive > 0 && `${inconclusive} proved nothing.`,
    waived > 0 && `${waived} had a mistake waived, and only one is shown.`,
    clearedDepth > 0 && clearedDepth < depth && `All of up to ${counted(clearedDepth, 'fault')} passed.`,
    explored && leftOutText(explored),
  ]
    .filter(Boolean)
    .join(' ');
}

function leftOutText({ leftOut: { unreachable, beyondAttempts } }: SearchSpace): string {
  const parts = [
    ...(unreachable > 0 ? [`${unreachable} with a fault that a replay cannot meet`] : []),
    ...(beyondAttempts > 0 ? [`${beyondAttempts} that would use up the client's attempts`] : []),
  ];
  return parts.length > 0 ? `Left out: ${parts.join(', and ')}.` : '';
}
