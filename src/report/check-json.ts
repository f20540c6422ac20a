import type { CheckResult } from '../check/check.ts';
import { wasteOf } from '../findings/finding.ts';
import type { Rerun } from './check-text.ts';
import { outputTail } from './printed-text.ts';

/** What `--json` prints. */
export function checkJson(
  { verdict, isComplete, error, results, skipped, skipFlag, untried }: CheckResult,
  rerun: Rerun,
): object {
  return {
    verdict,
    incomplete: !isComplete,
    error: error?.message ?? null,
    wastedUnits: wasteOf(results),
    baseline: results[0] ? { rows: results[0].rowCount, units: results[0].units } : null,
    trials: results.map((result) => ({
      name: result.trial.name,
      about: result.trial.about,
      verdict: result.verdict,
      answers: result.answers,
      findings: result.findings,
      waived: result.waived,
      doubts: result.doubts,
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
    skipFlag,
    untried,
  };
}
