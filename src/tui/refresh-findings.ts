import { operationOf } from '../judge/operations.ts';
import type { Ui } from './ui.ts';

/** Recomputes the findings and the open operation's attempts. Both take a pass over the whole journal. */
export function refreshFindings(ui: Ui): void {
  const { controls, operation, page } = ui;
  ui.findings = controls.report({ live: true }).findings;
  if (page !== 'operation' || !operation) return;
  const { attempts } = controls.journal();
  // If the journal has dropped the selected attempt, the page keeps the attempts that it last showed.
  if (attempts.includes(operation.selected)) operation.attempts = operationOf(operation.selected, attempts);
}
