import { operationOf } from '../judge/operations.ts';
import type { Ui } from './ui.ts';

/** Brings up to date what takes a pass over the whole journal: the findings, and the operation that is open. */
export function refreshFindings(ui: Ui): void {
  const { controls, operation, page } = ui;
  ui.findings = controls.report({ live: true }).findings;
  if (page !== 'operation' || !operation) return;
  const { attempts } = controls.journal();
  // One that the journal has dropped stays as it was last seen.
  if (attempts.includes(operation.selected)) operation.attempts = operationOf(operation.selected, attempts);
}
