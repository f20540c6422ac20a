import type { CheckJson } from '../judge/findings/check-report.ts';
import { wasteOf } from '../judge/findings/finding.ts';
import type { RunReport } from './run-report.ts';

const OUTPUT_LINES = 40;

/** What `--json` prints. */
export function checkJson(report: RunReport): CheckJson {
  const { verdict, includesOutput, isComplete, error, wastedUnits, refusedHosts, trials, skipFlag, untried } = report;
  const [baseline] = trials;
  return {
    ...{ includesOutput, verdict, incomplete: !isComplete, error, wastedUnits },
    baseline: baseline ? { rows: baseline.rowCount ?? 0, units: baseline.units } : null,
    trials: trials.map((trial) => {
      const { name, about, verdict, answers, findings, waived, doubts, notes, writes, attemptCount, units } = trial;
      const output = trial.printed.flatMap((line) => (line.name.startsWith('--') ? [] : line.text));
      return {
        ...{ name, about, verdict, answers, findings, waived, doubts, notes, writes, attemptCount, units },
        wastedUnits: wasteOf([trial]),
        exitCode: trial.exitCode,
        durationMs: Math.round(trial.durationMs ?? 0),
        seed: trial.seed,
        output: includesOutput ? output.slice(-OUTPUT_LINES) : undefined,
        rerun: trial.rerun?.flags ?? null,
      };
    }),
    skipReasons: Object.fromEntries(report.skipped.map(({ name, reason }) => [name, reason])),
    ...{ skipFlag, refusedHosts, untried },
  };
}
