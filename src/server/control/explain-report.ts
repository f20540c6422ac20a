import type { Report } from '../../judge/findings/journal-report.ts';
import { reportLines } from '../../judge/findings/report-lines.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { timeline } from '../../simulator/journal/timeline.ts';

/** A report as a test's failure message. A finding brings its own timeline; with none to blame, the whole run's is shown. */
export function explainReport(report: Report, attempts: Attempt[], seed: number): string {
  const wholeRun = report.verdict === 'fail' || report.attemptCount === 0 ? [] : ['', ...timeline(attempts)];
  return [...reportLines(report, attempts), ...wholeRun, '', seedLine(seed)].join('\n');
}

export function seedLine(seed: number): string {
  return `To repeat this run, start the simulator with seed ${seed}.`;
}
