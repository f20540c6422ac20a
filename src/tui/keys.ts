import type { FaultName } from '../faults/list.ts';
import { armOnce, disarmAll, disarmSelected, release, toggleAlways } from './actions/arm.ts';
import { back, move, open, showPage, showTab, turnTab } from './actions/navigate.ts';
import { retry, sendSample } from './actions/send.ts';
import { openFilter } from './dialogs/filter.ts';
import { pickClock, pickFault, pickScenario, pickWorkspace } from './dialogs/pickers.ts';
import { TABS, type Tab, type Ui } from './ui.ts';
import { turnShelf } from './views/store.ts';

export interface Binding {
  /** As `readKeys` names them. */
  keys: string[];
  /** As the footer and the help write them. */
  label: string;
  /** Its word in the footer. */
  hint?: string | ((ui: Ui) => string | false);
  /** Its line in the help. */
  help?: string;
  when?(ui: Ui): boolean;
  run(ui: Ui, key: string): void;
}

const on = (tab: Tab) => (ui: Ui) => ui.page === null && ui.tab === tab;
/** The footer has room for two lines, so most hints show on one tab only. */
const hintOn = (tab: Tab, word: string) => (ui: Ui) => on(tab)(ui) && word;
const inOperation = (word: string) => (ui: Ui) => ui.page === 'operation' && word;
const quit = ({ server }: Ui): void => void server.close();

const QUICK_FAULTS: [key: string, FaultName, hint: string][] = [
  ['e', 'engine-error', 'engine'],
  ['s', 'slow-engine', 'slow'],
  ['c', 'contention', 'contention'],
  ['a', 'ambiguous-500', '500'],
  ['d', 'drop-response', 'drop'],
];
const ROWS: Record<string, number> = {
  up: -1,
  k: -1,
  down: 1,
  j: 1,
  home: -Infinity,
  g: -Infinity,
  end: Infinity,
  G: Infinity,
};
const byRow = (ui: Ui, key: string): void => move(ui, ROWS[key] ?? 0, 'row');
const byPage = (ui: Ui, key: string): void => move(ui, key === 'pageup' ? -1 : 1, 'page');
const sideways = (key: string): number => (key === 'left' || key === 'shift-tab' ? -1 : 1);

/** The one table of keys. Dispatch, the footer and the help all read it. */
// biome-ignore format: a line for each key
export const KEYS: Record<'faults' | 'calls' | 'looking' | 'general' | 'dialog', Binding[]> = {
  faults: [
    ...QUICK_FAULTS.map(([key, fault, hint]): Binding => (
      { keys: [key], label: key, hint: hintOn('Attempts', hint), run: (ui) => armOnce(ui, fault) }
    )),
    ...QUICK_FAULTS.map(([key, fault]): Binding => (
      { keys: [key.toUpperCase()], label: `${key} ${key.toUpperCase()}`, help: `${fault}: once, always`, run: (ui) => toggleAlways(ui, fault) }
    )),
    { keys: ['f'], label: 'f', hint: (ui) => hintOn('Attempts', 'more…')(ui) || hintOn('Faults', 'faults')(ui), help: 'every fault, with options', run: pickFault },
    { keys: ['l'], label: 'l', hint: hintOn('Faults', 'scenarios'), help: 'arm a scenario', run: pickScenario },
    { keys: ['h'], label: 'h', hint: hintOn('Faults', 'hold'), help: 'hold the next attempt', run: (ui) => armOnce(ui, 'hold') },
    { keys: [' '], label: 'Space', hint: hintOn('Faults', 'release'), help: 'release what is held', run: release },
    { keys: ['x'], label: 'x', hint: 'disarm this', help: 'disarm all; in Faults, one', when: on('Faults'), run: disarmSelected },
    { keys: ['x'], label: 'x', hint: hintOn('Attempts', 'disarm'), run: disarmAll },
    { keys: ['X'], label: 'X', hint: hintOn('Faults', 'disarm all'), help: 'disarm all, in any tab', run: disarmAll },
  ],
  calls: [
    { keys: ['n'], label: 'n', hint: hintOn('Attempts', 'send'), help: 'send with both identifiers', run: (ui) => sendSample(ui, 'both') },
    { keys: ['N'], label: 'N', help: 'send with a key only', run: (ui) => sendSample(ui, 'key') },
    { keys: ['r'], label: 'r', hint: (ui) => hintOn('Attempts', 'retry')(ui) || inOperation('retry')(ui), help: 'retry with the same key', run: (ui) => retry(ui, 'same') },
    { keys: ['R'], label: 'R', help: 'retry with a new key', run: (ui) => retry(ui, 'new') },
  ],
  looking: [
    { keys: ['up', 'down', 'j', 'k'], label: '↑↓ j k', hint: inOperation('attempt'), help: 'move; up pauses following', run: byRow },
    { keys: ['g', 'G', 'home', 'end'], label: 'g G', help: 'first; last, and follow', run: byRow },
    { keys: ['pageup', 'pagedown'], label: 'PgUp/Dn', hint: inOperation('scroll'), help: 'a page at a time', run: byPage },
    { keys: ['1', '2', '3', '4'], label: '1-4', help: 'a tab; Tab for the next', run: (ui, key) => showTab(ui, TABS[Number(key) - 1] as Tab) },
    { keys: ['tab', 'shift-tab'], label: 'Tab', run: (ui, key) => turnTab(ui, sideways(key)) },
    { keys: ['left', 'right'], label: '←→', hint: 'keys, transactions, charges', help: "the Store's three lists", when: on('Store'), run: (ui, key) => turnShelf(ui, sideways(key)) },
    { keys: ['enter'], label: 'Enter', hint: 'open', help: "the attempt's operation", when: (ui) => on('Attempts')(ui) || on('Findings')(ui), run: open },
    { keys: ['/'], label: '/', hint: hintOn('Attempts', 'filter'), help: 'filter, by request id too', run: openFilter },
    { keys: ['escape'], label: 'Esc', hint: (ui) => ui.page !== null && 'back', help: 'back, or clear the filter', run: back },
  ],
  general: [
    { keys: ['t'], label: 't', hint: (ui) => ui.page === null && 'time', help: 'advance the clock', run: pickClock },
    { keys: ['w'], label: 'w', hint: (ui) => ui.page === null && 'workspace', help: 'choose the workspace in view', run: pickWorkspace },
    { keys: ['u'], label: 'u', hint: hintOn('Attempts', 'curl'), help: 'a curl command to paste', run: (ui) => showPage(ui, 'curl') },
    { keys: ['?'], label: '?', hint: 'help', help: 'this page', run: (ui) => showPage(ui, 'help') },
    { keys: ['q', 'ctrl-c'], label: 'q', hint: 'quit', help: 'quit, as does Ctrl-C', run: quit },
  ],
  // Any other character is typed into the dialog.
  dialog: [
    { keys: ['up', 'down', 'home', 'end'], label: '↑↓', hint: ({ dialog }) => dialog?.kind !== 'filter' && 'move', run: byRow },
    { keys: ['j', 'k'], label: 'j k', when: isUntouchedMenu, run: byRow },
    { keys: ['pageup', 'pagedown'], label: 'PgUp/Dn', run: byPage },
    { keys: ['tab', 'shift-tab'], label: 'Tab', run: (ui, key) => move(ui, sideways(key), 'row') },
    { keys: ['left', 'right'], label: '←→', hint: ({ dialog }) => dialog?.kind === 'form' && 'choices', run: ({ dialog }, key) => dialog?.cycle?.(sideways(key)) },
    { keys: ['enter'], label: 'Enter', hint: ({ dialog }) => ({ menu: 'choose', form: 'arm', filter: 'keep' })[dialog?.kind ?? 'menu'], run: ({ dialog }) => dialog?.accept() },
    { keys: ['backspace', 'delete'], label: 'Backspace', run: (ui) => erase(ui, /.$/su) },
    { keys: ['ctrl-u'], label: 'Ctrl-U', hint: 'clear', run: (ui) => erase(ui, /.*/s) },
    { keys: ['escape'], label: 'Esc', hint: 'cancel', run: back },
    { keys: ['q'], label: 'q', when: isUntouchedMenu, run: back },
    { keys: ['ctrl-c'], label: 'Ctrl-C', run: quit },
  ],
};

/** The first that has a key handles it. */
export function bindingsInForce(ui: Ui): Binding[] {
  const { dialog, ...elsewhere } = KEYS;
  return (ui.dialog ? dialog : Object.values(elsewhere).flat()).filter(({ when }) => when?.(ui) ?? true);
}

function isUntouchedMenu({ dialog }: Ui): boolean {
  return dialog?.kind === 'menu' && dialog.text === '';
}

function erase({ dialog }: Ui, what: RegExp): void {
  if (dialog) Object.assign(dialog, { text: dialog.text.replace(what, ''), error: undefined });
}
