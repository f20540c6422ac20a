import { formatDuration } from '../../base/time/duration.ts';
import type { Charge, Page, StoredKey, StoredTransaction } from '../../noryo/store/records.ts';
import type { Controls } from '../../server/control/controls.ts';
import { style } from '../style.ts';
import { type Column, identifierColumn } from '../table.ts';
import { ATTEMPT_COLUMNS } from './attempt-columns.ts';
import { clockTime } from './clock-time.ts';

export type StoreRow = StoredKey | StoredTransaction | Charge;

export interface StoreList<Row = StoreRow> {
  name: string;
  note: string;
  total(controls: Controls): number;
  read(controls: Controls, page: Page): Row[];
  columns: Column<Row>[];
}

const NO_ROWS = { limit: 0 };

const keyColumn = identifierColumn<StoredKey | Charge>('key', ({ key }) => key, 11);
const transactionColumn = identifierColumn<StoredTransaction | Charge>('transaction', (row) => row.transactionId, 11);
const workspaceColumn = identifierColumn('workspace', scopeOf, 9);

export const STORE_LISTS: [StoreList<StoredKey>, StoreList<StoredTransaction>, StoreList<Charge>] = [
  {
    name: 'keys',
    note: 'A key replays its answer for 24 hours.',
    total: (controls) => controls.keys(NO_ROWS).total,
    read: (controls, page) => controls.keys(page).keys,
    columns: [
      keyColumn,
      timeLeft('replays for'),
      { heading: 'memorised', text: ({ response }) => memorised(response), min: 12 },
      workspaceColumn,
    ],
  },
  {
    name: 'transactions',
    note: 'An id never expires. Its content lasts 90 days.',
    total: (controls) => controls.transactions(NO_ROWS).total,
    read: (controls, page) => controls.transactions(page).transactions,
    columns: [
      transactionColumn,
      timeLeft('content for'),
      { heading: 'descriptor', text: ({ descriptor }) => descriptor, min: 12 },
      { heading: 'merchant', text: ({ merchant, status }) => merchant?.name ?? status, min: 10 },
      workspaceColumn,
      { heading: 'revision', text: ({ revision }) => String(revision), shownFrom: 100 },
    ],
  },
  {
    name: 'charges',
    note: 'Each is a line of the bill.',
    total: (controls) => controls.ledger({}, NO_ROWS).total,
    read: (controls, page) => controls.ledger({}, page).charges,
    columns: [
      { heading: 'settled', text: ({ settledAt }) => clockTime(settledAt) },
      keyColumn,
      transactionColumn,
      { heading: 'descriptor', text: ({ descriptor }) => descriptor, min: 12 },
      { heading: 'units', text: ({ units }) => `  ${units}` },
      workspaceColumn,
      { heading: 'route', text: ({ route }) => route, isOptional: true },
      { ...ATTEMPT_COLUMNS.requestId, shownFrom: 120 },
    ],
  },
];

function scopeOf({ workspace, environment }: StoreRow): string {
  return environment === 'test' ? workspace : `${workspace} (${environment})`;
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
