import type { CheckResult } from '../check/check.ts';
import { wasteOf } from '../findings/finding.ts';
import type { Rerun } from './check-text.ts';
import { outputTail } from './printed-text.ts';
import { aboutTrial } from './trial-sentences.ts';

/** What `--json` prints. */
export function checkJson(
  { verdict, isComplete, error, results, skipped, untried }: CheckResult,
  rerun: Rerun,
): object {
  return {
    verdict,
    incomplete: !isComplete,
    error: error?.message ?? null,
    wastedUnits: wasteOf(results),
    trials: results.map((result) => ({
      name: result.trial.name,
      about: aboutTrial(result.trial),
      verdict: result.verdict,
      answers: result.answers,
      findings: result.findings,
      waived: result.waived,
      doubts: result.doubts,
      unjudged: result.unjudged,
      notes: result.notes,
      ...(result.writes && { writes: result.writes }),
      attemptCount: result.attempts.length,
      units: result.units,
      wastedUnits: wasteOf([result]),
      exitCode: result.exitCode,
      durationMs: Math.round(result.durationMs),
      seed: result.seed,
      output: outputTail(result),
      rerun: rerun(result),
    })),
    skipped: skipped.map(({ trial }) => trial.name),
    skipReasons: Object.fromEntries(skipped.map(({ trial, reason }) => [trial.name, reason])),
    untried,
  };
}
