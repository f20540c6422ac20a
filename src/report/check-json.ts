import type { CheckResult } from '../check/check.ts';
import type { Rerun } from './check-text.ts';

/** What `--json` prints. */
export function checkJson({ verdict, results, skipped }: CheckResult, rerun: Rerun): object {
  return {
    verdict,
    trials: results.map((result) => ({
      name: result.trial.name,
      verdict: result.verdict,
      findings: result.findings,
      doubts: result.doubts,
      notes: result.notes,
      attemptCount: result.attempts.length,
      units: result.units,
      exitCode: result.exitCode,
      durationMs: Math.round(result.durationMs),
      seed: result.seed,
      output: result.output,
      rerun: rerun(result),
    })),
    skipped: skipped.map(({ name }) => name),
  };
}
