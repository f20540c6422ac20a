import { formatDuration } from '../../base/time/duration.ts';
import { type Charge, type Page, pageOf, type StoredKey, type StoredTransaction } from '../../noryo/store/records.ts';
import type { Controls } from '../../server/control/controls.ts';
import { filtered } from '../filter.ts';
import { style } from '../style.ts';
import { type Column, table } from '../table.ts';
import type { Ui } from '../ui.ts';
import { ATTEMPT_COLUMNS } from './attempt-columns.ts';
import { clockTime } from './clock-time.ts';

export interface StoreList {
  name: string;
  note: string;
  total(controls: Controls): number;
  /** The rows that pass the filter. */
  rows(ui: Ui): Rows;
}

interface Rows {
  count: number;
  lines(page: Page, width: number, selected: number): string[];
  requestIdAt(index: number): string | undefined;
}

/** The filter reads rows for each frame, so it searches only this many, the newest. */
export const MAX_SEARCHED = 10_000;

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

export const STORE_LISTS = [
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
      { heading: 'settled', text: ({ settledAt }) => clockTime(settledAt) },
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

function storeList<Row>(
  name: string,
  note: string,
  list: (controls: Controls, page: Page) => { rows: Row[]; total: number },
  columns: Column<NoInfer<Row>>[],
): StoreList {
  const total = (controls: Controls): number => list(controls, { limit: 0 }).total;
  function rows({ controls, filter }: Ui): Rows {
    const count = total(controls);
    const read = (page: Page): Row[] => list(controls, page).rows;
    if (filter === '') return rowsFrom(count, read);
    const newest = read({ limit: MAX_SEARCHED, offset: Math.max(0, count - MAX_SEARCHED) });
    const found = filtered(newest, filter, (row) => columns.map(({ text }) => text(row)));
    return rowsFrom(found.length, (page) => pageOf(found, page));
  }
  function rowsFrom(count: number, read: (page: Page) => Row[]): Rows {
    return {
      count,
      lines: (page, width, selected) => table(columns, read(page), width, selected),
      requestIdAt: (offset) => (read({ offset, limit: 1 })[0] as Partial<Charge> | undefined)?.requestId,
    };
  }
  return { name, note, total, rows };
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
