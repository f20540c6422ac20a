import type { Ui, View } from '../ui.ts';
import { attemptsView } from './attempts.ts';
import { curlView } from './curl.ts';
import { faultsView } from './faults.ts';
import { helpView } from './help.ts';
import { storeView } from './store.ts';

export function currentView({ page, tab }: Ui): View {
  const views = { Attempts: attemptsView, Faults: faultsView, Findings: faultsView, Store: storeView };
  return page === null ? views[tab] : { help: helpView, curl: curlView }[page];
}
