import { describeClientSaw, describeNoryoDid, describeStray } from '../journal/describe.ts';
import { type Entry, isAttempt, type Ui } from './ui.ts';

/** The attempts and strays that pass the filter, in order of arrival, and which one is selected (-1 if none). */
export function listEntries({ controls, filter, paused }: Ui): { entries: Entry[]; selected: number; dropped: number } {
  const { attempts, strays, dropped } = controls.journal();
  const all: Entry[] =
    strays.length === 0 ? attempts : [...attempts, ...strays].sort((one, other) => one.sequence - other.sequence);
  const live = filter.trim() === '' ? all : all.filter(containing(filter.trim()));
  if (paused === null) return { entries: live, selected: live.length - 1, dropped };
  // Under load the journal soon drops the selected attempt. The list as it was when paused is then shown.
  const entries = dropped === 0 || live.includes(paused.entry) ? live : paused.entries;
  const selected = entries.indexOf(paused.entry);
  return { entries, selected: selected < 0 ? entries.length - 1 : selected, dropped };
}

export function selectedEntry(ui: Ui): Entry | undefined {
  if (ui.page === 'operation') return ui.operation?.selected;
  const { entries, selected } = listEntries(ui);
  return entries[selected];
}

function containing(text: string): (entry: Entry) => boolean {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
  return (entry) => [entry.requestId, entry.workspace, ...wordsOf(entry)].some((word) => word && pattern.test(word));
}

function wordsOf(entry: Entry): (string | null)[] {
  if (!isAttempt(entry)) return [describeStray(entry)];
  const { key, transactionId, descriptor, route, faults } = entry;
  return [key, transactionId, descriptor, route, describeClientSaw(entry), describeNoryoDid(entry), ...faults];
}
