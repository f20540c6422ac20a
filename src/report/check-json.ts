import type { CheckResult } from '../check/check.ts';
import { wastedUnitsOf } from '../findings/finding.ts';
import type { Rerun } from './check-text.ts';
import { outputTail } from './printed-text.ts';

/** What `--json` prints. */
export function checkJson(
  { verdict, isComplete, error, results, skipped, untried }: CheckResult,
  rerun: Rerun,
): object {
  return {
    verdict,
    incomplete: !isComplete,
    error: error?.message ?? null,
    wastedUnits: wastedUnitsOf(results.flatMap(({ findings }) => findings)),
    trials: results.map((result) => ({
      name: result.trial.name,
      verdict: result.verdict,
      answers: result.answers,
      findings: result.findings,
      doubts: result.doubts,
      unjudged: result.unjudged,
      notes: result.notes,
      ...(result.writes && { writes: result.writes }),
      attemptCount: result.attempts.length,
      units: result.units,
      wastedUnits: wastedUnitsOf(result.findings),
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
