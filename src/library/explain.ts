import type { Report } from '../judge/findings/journal-report.ts';
import { explainReport } from '../server/control/explain-report.ts';
import type { ReportOptions, Simulator } from './simulator.ts';

/** Why a test failed. */
export async function explain(sim: Simulator, report: Report, options: ReportOptions = {}): Promise<string> {
  const { route, key, transactionId, descriptor } = options;
  return explainReport(report, await sim.attempts({ route, key, transactionId, descriptor }), sim.seed);
}
