import type { JournalView } from '../server/control/views.ts';
import { byArrival } from '../simulator/journal/attempt.ts';
import {
  describeClientSaw,
  describeNoryoDid,
  describeStray,
  resultIdOf,
  statusClass,
} from '../simulator/journal/describe.ts';
import { filtered } from './filter.ts';
import { type Entry, isAttempt, type Ui } from './ui.ts';

/** The attempts and strays that pass the filter, in order of arrival, and which one is selected (-1 if none). */
export function listEntries({ controls, filter, paused }: Ui): JournalView & { entries: Entry[]; selected: number } {
  const journal = controls.journal();
  const { attempts, strays, dropped } = journal;
  const all: Entry[] = strays.length === 0 ? attempts : [...attempts, ...strays].sort(byArrival);
  const live = filtered(all, filter, textsOf);
  if (paused === null) return { ...journal, entries: live, selected: live.length - 1 };
  // Under load the journal soon drops the selected attempt. The list as it was when paused is then shown.
  const entries = dropped === 0 || live.includes(paused.entry) ? live : paused.entries;
  const selected = entries.indexOf(paused.entry);
  return { ...journal, entries, selected: selected < 0 ? entries.length - 1 : selected };
}

export function selectedEntry(ui: Ui): Entry | undefined {
  if (ui.page === 'operation') return ui.operation?.selected;
  const { entries, selected } = listEntries(ui);
  return entries[selected];
}

function textsOf(entry: Entry): (string | null)[] {
  const { requestId, workspace } = entry;
  if (!isAttempt(entry)) return [requestId, workspace, describeStray(entry)];
  const { key, transactionId, descriptor, route, faults } = entry;
  const outcome = [describeClientSaw(entry), statusClass(describeClientSaw(entry)), describeNoryoDid(entry)];
  return [requestId, workspace, key, transactionId, descriptor, resultIdOf(entry), route, ...outcome, ...faults];
}
