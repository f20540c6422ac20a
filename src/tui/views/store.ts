import type { Controls } from '../../control/controls.ts';
import { timeOfDay } from '../../journal/describe.ts';
import type { Charge, Page, StoredKey, StoredTransaction } from '../../store/records.ts';
import { formatDuration } from '../../time/duration.ts';
import { style } from '../style.ts';
import { type Column, clampIndex, firstShown, moveIndex, positionIn, table } from '../table.ts';
import type { Ui, View } from '../ui.ts';
import { ATTEMPT_COLUMNS } from './attempt-columns.ts';

interface StoreList {
  name: string;
  note: string;
  total(controls: Controls): number;
  lines(controls: Controls, page: Page, width: number, selected: number): string[];
}

const keyColumn: Column<StoredKey | Charge> = {
  heading: 'key',
  text: ({ key }) => key ?? '-',
  min: 11,
  cutAt: 'middle',
};
const transactionColumn: Column<StoredTransaction | Charge> = {
  heading: 'transaction',
  text: ({ transactionId }) => transactionId ?? '-',
  min: 11,
  cutAt: 'middle',
};
const workspaceColumn: Column<StoredKey | StoredTransaction | Charge> = {
  heading: 'workspace',
  text: ({ workspace, environment }) => (environment === 'test' ? workspace : `${workspace} (${environment})`),
  min: 9,
  cutAt: 'middle',
};

const STORE_LISTS = [
  storeList(
    'keys',
    'A key replays its answer for 24 hours.',
    (controls, page) => withRows(controls.keys(page), 'keys'),
    [
      keyColumn,
      timeLeft('replays for'),
      { heading: 'memorised', text: ({ response }) => memorised(response), min: 12 },
      workspaceColumn,
    ],
  ),
  storeList(
    'transactions',
    'An id never expires. Its content lasts 90 days.',
    (controls, page) => withRows(controls.transactions(page), 'transactions'),
    [
      transactionColumn,
      timeLeft('content for'),
      { heading: 'descriptor', text: ({ descriptor }) => descriptor, min: 12 },
      { heading: 'merchant', text: ({ merchant, status }) => merchant?.name ?? status, min: 10 },
      workspaceColumn,
      { heading: 'revision', text: ({ revision }) => String(revision), shownFrom: 100 },
    ],
  ),
  storeList(
    'charges',
    'Each is a line of the bill.',
    (controls, page) => withRows(controls.ledger({}, page), 'charges'),
    [
      { heading: 'settled', text: ({ settledAt }) => timeOfDay(settledAt) },
      keyColumn,
      transactionColumn,
      { heading: 'descriptor', text: ({ descriptor }) => descriptor, min: 12 },
      { heading: 'units', text: ({ units }) => `  ${units}` },
      workspaceColumn,
      { heading: 'route', text: ({ route }) => route, isOptional: true },
      { ...ATTEMPT_COLUMNS.requestId, shownFrom: 120 },
    ],
  ),
];

export const storeView: View = {
  draw(ui, { width, height }) {
    const shown = shownList(ui);
    const totals = STORE_LISTS.map((each) => each.total(ui.controls));
    const names = STORE_LISTS.map((each, index) => {
      const label = `${each.name} ${totals[index]?.toLocaleString('en')}`;
      return each === shown ? style.current(label) : ` ${label} `;
    });
    const top = [` ${names.join(' ')}`, `  ${style.quiet(shown.note)}`];
    const total = totals[ui.storeList] ?? 0;
    if (total === 0) return { lines: [...top, '', `  No ${shown.name} yet.`] };
    const selected = clampIndex(ui.cursor.Store, total);
    const limit = height - top.length - 1;
    const offset = firstShown(selected, total, limit);
    return {
      lines: [...top, ...shown.lines(ui.controls, { limit, offset }, width, selected - offset)],
      position: positionIn(selected, total),
    };
  },

  move(ui, rows) {
    const total = shownList(ui).total(ui.controls);
    const index = moveIndex(ui.cursor.Store, rows, total);
    ui.cursor.Store = rows > 0 && index === total - 1 ? Infinity : index;
  },
};

export function switchStoreList(ui: Ui, step: number): void {
  ui.storeList = (ui.storeList + step + STORE_LISTS.length) % STORE_LISTS.length;
  ui.cursor.Store = Infinity;
}

function shownList(ui: Ui): StoreList {
  return STORE_LISTS[ui.storeList] as StoreList;
}

function storeList<Row>(
  name: string,
  note: string,
  list: (controls: Controls, page: Page) => { rows: Row[]; total: number },
  columns: Column<NoInfer<Row>>[],
): StoreList {
  return {
    name,
    note,
    total: (controls) => list(controls, { limit: 0 }).total,
    lines: (controls, page, width, selected) => table(columns, list(controls, page).rows, width, selected),
  };
}

function withRows<Listing extends { total: number }, Name extends keyof Listing>(listing: Listing, name: Name) {
  return { rows: listing[name], total: listing.total };
}

function timeLeft(heading: string): Column<{ leftMs: number }> {
  return {
    heading,
    text: ({ leftMs }) => (leftMs > 0 ? formatDuration(leftMs) : 'expired'),
    paint: ({ leftMs }) => (leftMs > 0 ? style.good : style.bad),
  };
}

function memorised(response: string): string {
  const { merchant, status, deduplicated } = JSON.parse(response);
  return `${merchant?.name ?? status}${deduplicated ? ', deduplicated' : ''}`;
}
