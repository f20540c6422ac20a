import { relatedAttempts } from './related-attempts.ts';
import type { Ui } from './ui.ts';

/** Recomputes the findings and the open operation's attempts. Both take a pass over the whole journal. */
export function refreshFindings(ui: Ui): void {
  const { controls, operation, page } = ui;
  const { findings, wastedUnits } = controls.report({ live: true });
  Object.assign(ui, { findings, wastedUnits });
  if (page !== 'operation' || !operation) return;
  const { attempts } = controls.journal();
  // If the journal has dropped the selected attempt, the page keeps the attempts that it last showed.
  if (!attempts.includes(operation.selected)) return;
  operation.attempts = relatedAttempts([operation.selected.requestId, ...operation.openedFor], attempts, ui.findings);
}
