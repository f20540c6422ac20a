import type { FaultName } from '../simulator/faults/list.ts';
import { parseRule } from '../simulator/faults/parse-rule.ts';
import { arm, disarmAll, disarmSelected, release, toggleAlways } from './actions/arm.ts';
import { back, clearView, move, open, showCurl, showPage, showTab, switchTab } from './actions/navigate.ts';
import { savePage, saveTest } from './actions/save.ts';
import { retry, sendSample } from './actions/send.ts';
import { confirmReset } from './dialogs/confirm-reset.ts';
import { openFilter } from './dialogs/filter.ts';
import { pickClock, pickFault, pickScenario, pickWorkspace } from './dialogs/pickers.ts';
import { editText } from './dialogs/typed-text.ts';
import { type Focus, focusOf, TABS, type Tab, type Ui, type View } from './ui.ts';
import { isShowingCharges } from './views/store.ts';

export interface Binding {
  /** The keys that trigger it, by the names that `readKeys` gives them. */
  keys: string[];
  /** How the footer and the help write the keys. The default is the first of `keys`. */
  label?: string;
  /** Its text in the footer, which has room for few. A string is always shown; a record only for the focuses named. */
  hint?: string | Partial<Record<Focus, string>>;
  /** The footer leaves it out if room is short, the last in this table first. */
  isHintOptional?: boolean;
  /** Its line in the help. */
  help?: string;
  when?(ui: Ui): boolean;
  /** `view` is the one on screen. It is passed in because the help view imports this table. */
  run(ui: Ui, key: string, view: View): void;
}

const TOP_TO_BOTTOM = { g: -Infinity, home: -Infinity, k: -1, up: -1, j: 1, down: 1, G: Infinity, end: Infinity };
const BACKWARDS = ['left', 'shift-tab', 'pageup'];

const stepOf = (key: string): number => (BACKWARDS.includes(key) ? -1 : 1);
const byRow = (ui: Ui, key: string, view: View): void =>
  move(ui, view, TOP_TO_BOTTOM[key as keyof typeof TOP_TO_BOTTOM], 'row');
const byPage = (ui: Ui, key: string, view: View): void => move(ui, view, stepOf(key), 'page');
const quit = ({ server }: Ui): void => void server.close();
const inTabs = (word: string): Binding['hint'] => Object.fromEntries(TABS.map((tab) => [tab, word]));
const inTabsIfRoom = (word: string): Partial<Binding> => ({ hint: inTabs(word), isHintOptional: true });
const isUntouchedMenu = ({ dialog }: Ui): boolean => dialog?.kind === 'menu' && dialog.text === '';

/** The one table of keys. Dispatch, the footer and the help all read it. */
export const KEYS: Record<'faults' | 'calls' | 'looking' | 'general' | 'dialog', Binding[]> = {
  faults: [
    ...quickFault('e', 'engine-error', 'engine'),
    ...quickFault('s', 'slow-engine', 'slow'),
    ...quickFault('c', 'contention', 'contention'),
    ...quickFault('a', 'ambiguous-500', '500'),
    ...quickFault('d', 'drop-response', 'drop'),
    { keys: ['f'], hint: { Attempts: 'more…', Faults: 'faults' }, help: 'every fault, with options', run: pickFault },
    { keys: ['l'], hint: { Faults: 'scenarios' }, help: 'arm a scenario', run: pickScenario },
    {
      keys: ['h'],
      hint: { Faults: 'hold' },
      help: 'hold the next attempt',
      run: (ui) => arm(ui, parseRule('hold'), { isCountedOnce: true }),
    },
    { keys: [' '], label: 'Space', hint: { Faults: 'release' }, help: 'release this one, or all', run: release },
    { keys: ['x'], hint: 'disarm this', when: at('Faults'), run: disarmSelected },
    {
      keys: ['x'],
      hint: { Attempts: 'disarm' },
      isHintOptional: true,
      help: 'disarm all; in Faults, one',
      run: disarmAll,
    },
    { keys: ['X'], hint: { Faults: 'disarm all' }, help: 'disarm all, in any tab', run: disarmAll },
  ],
  calls: [
    {
      keys: ['n'],
      hint: { Attempts: 'send' },
      help: 'send with both identifiers',
      run: (ui) => sendSample(ui, 'both'),
    },
    { keys: ['N'], hint: { Attempts: 'key only' }, help: 'send with a key only', run: (ui) => sendSample(ui, 'key') },
    {
      keys: ['r'],
      hint: { Attempts: 'retry', operation: 'retry' },
      help: 'retry with the same key',
      run: (ui) => retry(ui, 'same'),
    },
    {
      keys: ['R'],
      hint: { Attempts: 'new key', operation: 'new key' },
      help: 'retry with a new key',
      run: (ui) => retry(ui, 'new'),
    },
  ],
  looking: [
    {
      keys: ['up', 'down', 'j', 'k'],
      label: '↑↓ j k',
      hint: { operation: 'attempt' },
      help: 'move; g first, G last, follow',
      run: byRow,
    },
    { keys: ['g', 'G', 'home', 'end'], label: 'g G', run: byRow },
    {
      keys: ['pageup', 'pagedown'],
      label: 'PgUp/Dn',
      hint: { operation: 'scroll' },
      help: 'a page at a time',
      run: byPage,
    },
    {
      keys: ['1', '2', '3', '4'],
      label: '1-4',
      help: 'a tab; Tab for the next',
      run: (ui, key) => showTab(ui, TABS[Number(key) - 1] as Tab),
    },
    { keys: ['tab', 'shift-tab'], run: (ui, key) => switchTab(ui, stepOf(key)) },
    {
      keys: ['left', 'right'],
      label: '←→',
      hint: { Findings: 'others like it', Store: 'keys, transactions, charges' },
      help: 'next finding, or Store list',
      run: (ui, key, view) => view.moveSideways?.(ui, stepOf(key)),
    },
    {
      keys: ['enter'],
      label: 'Enter',
      hint: 'open',
      help: 'open attempt, finding, charge',
      when: (ui) => at('Attempts', 'Findings')(ui) || isShowingCharges(ui),
      run: (ui, _, view) => open(ui, view),
    },
    { keys: ['/'], hint: inTabs('filter'), help: 'filter by several words', run: openFilter },
    {
      keys: ['escape'],
      label: 'Esc',
      hint: { operation: 'back', help: 'back', curl: 'back', test: 'back' },
      help: 'back, or clear the filter',
      run: back,
    },
  ],
  general: [
    { keys: ['T'], ...inTabsIfRoom('test'), help: 'save what happened as a test', run: saveTest },
    {
      keys: ['u'],
      hint: { Attempts: 'curl', operation: 'curl' },
      isHintOptional: true,
      help: 'the attempt as a curl command',
      run: (ui, _, view) => showCurl(ui, view),
    },
    { keys: ['z'], ...inTabsIfRoom('clear'), help: 'clear the view, keep the store', run: clearView },
    { keys: ['t'], ...inTabsIfRoom('time'), help: 'advance the clock', run: pickClock },
    { keys: ['w'], ...inTabsIfRoom('workspace'), help: 'choose the workspace in view', run: pickWorkspace },
    { keys: ['p'], ...inTabsIfRoom('save page'), help: 'save the report as a page', run: savePage },
    { keys: ['Z'], ...inTabsIfRoom('reset'), help: 'reset, once you confirm', run: confirmReset },
    { keys: ['?'], hint: 'help', run: (ui) => showPage(ui, 'help') },
    { keys: ['q', 'ctrl-c'], hint: 'quit', help: 'quit, as does Ctrl-C', run: quit },
  ],
  // Any other character is typed into the dialog.
  dialog: [
    { keys: ['up', 'down', 'home', 'end'], label: '↑↓', hint: { menu: 'move', form: 'move' }, run: byRow },
    { keys: ['j', 'k'], when: isUntouchedMenu, run: byRow },
    { keys: ['pageup', 'pagedown'], run: byPage },
    { keys: ['tab', 'shift-tab'], run: (ui, key, view) => move(ui, view, stepOf(key), 'row') },
    {
      keys: ['left', 'right'],
      label: '←→',
      hint: { form: 'choices' },
      run: (ui, key) => ui.dialog?.cycle?.(stepOf(key)),
    },
    {
      keys: ['enter'],
      label: 'Enter',
      hint: { menu: 'choose', form: 'arm', filter: 'keep', confirm: 'confirm' },
      run: (ui) => ui.dialog?.accept(),
    },
    { keys: ['backspace', 'delete'], run: (ui) => editText(ui, (typed) => typed.replace(/.$/su, '')) },
    { keys: ['ctrl-u'], label: 'Ctrl-U', hint: 'clear', run: (ui) => editText(ui, () => '') },
    { keys: ['escape'], label: 'Esc', hint: 'cancel', run: back },
    { keys: ['q'], when: isUntouchedMenu, run: back },
    { keys: ['ctrl-c'], run: quit },
  ],
};

/** The bindings that apply now. If several have the same key, the first one handles it. */
export function activeBindings(ui: Ui): Binding[] {
  const { dialog, ...elsewhere } = KEYS;
  return (ui.dialog ? dialog : Object.values(elsewhere).flat()).filter(({ when }) => when?.(ui) ?? true);
}

export function labelOf({ label, keys }: Binding): string {
  return label ?? keys[0] ?? '';
}

function quickFault(key: string, fault: FaultName, word: string): Binding[] {
  const capital = key.toUpperCase();
  return [
    { keys: [key], hint: { Attempts: word }, run: (ui) => arm(ui, parseRule(fault), { isCountedOnce: true }) },
    {
      keys: [capital],
      label: `${key} ${capital}`,
      help: `${fault}: once, always`,
      run: (ui) => toggleAlways(ui, fault),
    },
  ];
}

function at(...focuses: Focus[]): (ui: Ui) => boolean {
  return (ui) => focuses.includes(focusOf(ui));
}
