import type { Finding } from '../judge/findings/finding.ts';
import type { Severity } from '../judge/mistakes.ts';
import { Controls } from '../server/control/controls.ts';
import { unfinishedAttempts } from '../server/control/read-journals.ts';
import type { MerchantCall } from '../server/http/merchant-call.ts';
import type { RunningServer } from '../server/http/start-server.ts';
import type { Attempt, Stray } from '../simulator/journal/attempt.ts';
import { ALL } from '../simulator/workspaces.ts';

const FIRST_CURSORS = { Faults: 0, Findings: 0, Store: Infinity };

/** All that the UI remembers. Keys change it and views read it; the rest is asked of the simulation for each frame. */
export class Ui {
  /** For the workspace in view. */
  controls: Controls;
  tab: Tab = 'Attempts';
  /** Shown in place of the tab, and scrolled by `scroll` lines. */
  page: 'help' | 'curl' | 'test' | 'operation' | null = null;
  scroll = 0;
  /** The attempts on the operation's page, the selected one, and the request ids that the page was opened for. */
  operation: { attempts: Attempt[]; selected: Attempt; openedFor: string[] } | null = null;
  /** The attempt on the curl page. Without one, the page has a sample. */
  curlAttempt: Attempt | undefined;
  /** The scenario on the test's page. */
  saved = { file: '', callsBefore: 0 };
  /** Cached by `refreshFindings`, since judging is too slow to do for each frame. */
  findings: Finding[] = [];
  wastedUnits = 0;
  /** By the request id of each attempt that made a mistake. */
  marks = new Map<string | undefined, Severity>();
  dialog: Dialog | null = null;
  /** A message about what the last key did. The next key clears it. */
  notice: { text: string; isError?: boolean } | null = null;
  /** It applies in every tab. */
  filter = '';
  /** The selected entry and the list that it was in. Null while following the newest. */
  paused: { entry: Entry; entries: Entry[] } | null = null;
  /** The selected row of each other tab. Past the end means the last. */
  cursor: Record<Exclude<Tab, 'Attempts'>, number> = { ...FIRST_CURSORS };
  /** Which finding of the selected mistake is shown. */
  findingIndex = 0;
  /** Which of the store's lists is shown. */
  storeList = 0;
  /** Some workspace has been reset, so the journal and the bill are not all that was served. */
  hasBeenReset = false;
  /** How many attempts have been cleared from the journal. */
  clearedCount = 0;
  /** The attempts that the UI sent. */
  readonly ownAttempts = new WeakSet<Attempt>();
  /** The number in the latest sample's key. */
  sampleNumber = 0;
  /** The latest call that the UI sent, until it arrives and can be selected. */
  pendingCall: MerchantCall | null = null;

  constructor(
    readonly server: RunningServer,
    readonly terminal: { readonly columns: number; readonly rows: number },
  ) {
    this.controls = new Controls(server.simulation, ALL);
  }
}

export const TABS = ['Attempts', 'Faults', 'Findings', 'Store'] as const;
export type Tab = (typeof TABS)[number];
export type Focus = Tab | NonNullable<Ui['page']> | Dialog['kind'];
export type Entry = Attempt | Stray;

export interface Size {
  width: number;
  height: number;
}

/** What fills the middle of the screen. */
export interface View {
  /** `position` says where in the list or page the user is. */
  draw(ui: Ui, size: Size): { lines: string[]; position?: string };
  /** Moves the selection or scrolls. `-Infinity` goes to the top, and `Infinity` to the bottom. */
  move(ui: Ui, rows: number): void;
  /** What ← and → do. */
  moveSideways?(ui: Ui, step: number): void;
  /** The attempts that the selected row stands for. The first is the one to show. */
  selectedRequestIds?(ui: Ui): string[];
  /** What PgUp and PgDn do, if it is not to move by a screenful. */
  scrollPages?(ui: Ui, pages: number): void;
}

/** A box that receives every key until it closes. */
interface Dialog {
  kind: 'menu' | 'form' | 'filter' | 'confirm';
  /** The text that typing goes to. */
  text: string;
  error?: string;
  draw(size: Size): string[];
  move?(rows: number): void;
  /** Steps through the values of a field that is a choice. */
  cycle?(step: number): void;
  /** May throw an InputError, which is then shown in the box. */
  accept(): void;
}

export function resetCursors(ui: Ui): void {
  ui.cursor = { ...FIRST_CURSORS };
  ui.findingIndex = 0;
}

/** An attempt is on its way, or a rule's time is running out. A held or hung attempt may never move. */
export function changesWithTime({ server, controls }: Ui): boolean {
  const unfinished = unfinishedAttempts(server.simulation.workspaces.select(controls.workspace));
  return (
    unfinished.some(({ state }) => state === 'running' || state === 'waiting') ||
    controls.rules().some((rule) => rule.for && rule.per === 'workspace' && rule.fired > 0 && rule.left !== 0)
  );
}

/** The dialog, page or tab that receives keys. */
export function focusOf({ dialog, page, tab }: Ui): Focus {
  return dialog?.kind ?? page ?? tab;
}

export function isAttempt(entry: Entry): entry is Attempt {
  return 'route' in entry;
}
