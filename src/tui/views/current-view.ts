import type { Ui, View } from '../ui.ts';
import { attemptsView } from './attempts.ts';
import { curlView } from './curl.ts';
import { faultsView } from './faults.ts';
import { findingsView } from './findings.ts';
import { helpView } from './help.ts';
import { operationView } from './operation.ts';
import { storeView } from './store.ts';
import { testView } from './test.ts';

export function currentView({ page, tab }: Ui): View {
  if (page !== null) return { help: helpView, curl: curlView, test: testView, operation: operationView }[page];
  return { Attempts: attemptsView, Faults: faultsView, Findings: findingsView, Store: storeView }[tab];
}
