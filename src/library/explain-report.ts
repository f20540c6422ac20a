import { timeline } from '../journal/timeline.ts';
import type { Report } from '../judge/judge.ts';
import { reportLines } from '../judge/report-lines.ts';
import type { ReportOptions, Simulator } from './simulator.ts';

/** Why a test failed. A finding brings its own timeline; with none to blame, the whole run's is shown. */
export async function explainReport(sim: Simulator, report: Report, options: ReportOptions = {}): Promise<string> {
  const { route, key, transactionId, descriptor } = options;
  const lines = reportLines(report);
  if (report.verdict === 'fail' || report.attemptCount === 0) return lines.join('\n');
  return [...lines, '', ...timeline(await sim.attempts({ route, key, transactionId, descriptor }))].join('\n');
}
