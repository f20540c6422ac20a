import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { InputError } from '../../src/base/input/input-error.ts';
import { parseResults } from '../../src/check/results/parse-results.ts';
import { withoutOwnIds } from '../../src/judge/rows/stored.ts';

/** What sqlite3 3.40 and psql 15 printed for the table of `ROWS`. */
const printedBy = (name) => readFileSync(new URL(`../fixtures/results/${name}.txt`, import.meta.url));
const ROWS = [
  { transactionId: 'tx-1', id: 'enr_1', merchant: 'Blue Bottle Coffee', revision: '1' },
  { transactionId: 'tx-2', id: 'enr_2', merchant: 'Café "Flore", Paris', revision: '2' },
  { transactionId: 'tx-3', id: 'enr_3', merchant: null, revision: '1' },
];
const read = (output) => parseResults(Buffer.from(output));
/** An aligned table pads its ids, which the judge allows for. */
const unpadded = (rows) => rows.map((row) => ({ ...row, transactionId: row.transactionId.trim() }));

test.each([
  ...['box', 'csv', 'json', 'list', 'table', 'tabs'].map((mode) => `sqlite3-${mode}`),
  ...['aligned', 'unaligned', 'csv', 'border', 'unicode', 'timing'].map((mode) => `psql-${mode}`),
  ...['json-agg', 'row-to-json'].map((mode) => `psql-${mode}`),
])('%s is read', (name) => {
  expect(unpadded(read(printedBy(name)))).toEqual(ROWS);
});

test("psql's footer is no row, in whatever language", () => {
  expect(read(' transaction_id | merchant\n---+---\ntx-1| Lidl\n(1 ligne)\n\nDurée : 0,3 ms\n')).toEqual([
    { transactionId: 'tx-1', merchant: 'Lidl' },
  ]);
});

test.each([
  ['rows', () => `[${'{},'.repeat(20_000_000)}{}]`],
  ['rows', () => `descriptor${'\n'.repeat(2_000_000)}a`],
  ['values', () => `descriptor${',a'.repeat(15_000_000)}`],
  ['values', () => `[{"descriptor":[${'1,'.repeat(6_000_000)}1]}]`],
  ['columns', () => `descriptor${',a'.repeat(2000)}`],
  ['columns', () => `{"descriptor":"A"${Array.from({ length: 2000 }, (_, index) => `,"a${index}":1`).join('')}}`],
])('too many %s are refused (%#)', (what, output) => {
  expect(() => read(output())).toThrow(new RegExp(`over [\\d,]+ ${what}`));
});

test.each([
  ['a quote at its start', '"Big" Al', '"Big" Al'],
  ['a quote that is never closed', '"Big Al', '"Big Al'],
  ['quotes that are its own', '"Al"', '"Al"'],
  ['the quotes of a CSV writer', '"12"" Subs"', '12" Subs'],
  ["mysql's escapes", 'A\\\\B', 'A\\B'],
  ['backslashes that are its own', 'A\\\\B', 'A\\\\B'],
  ['the name None', 'None', 'None'],
])('between tabs, a merchant with %s is read as Noryo gave it', (_title, printed, name) => {
  const output = Buffer.from(`transaction_id\tmerchant\ntx-1\t${printed}\ntx-2\tSubs 12"\ntx-3\tNULL\n`);
  expect(parseResults(output, { has: (text) => text === name }).map(({ merchant }) => merchant)).toEqual([
    name,
    'Subs 12"',
    null,
  ]);
});

test.each(['sqlite3-column', 'sqlite3-line', 'sqlite3-html'])('%s is refused, not misread', (name) => {
  expect(() => read(printedBy(name))).toThrow('Print CSV, as sqlite3 -header -csv and psql -X --csv do');
});

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ["npm's banner", (text) => `\n> app@1.0.0 results\n> node results.js\n\n${text}`],
  ['blank lines and empty rows', (text) => text.replaceAll('\n', '\n   \n,,,\n')],
  ['another spelling', (text) => text.replace(/.*/, '"External Transaction-ID",ID,Merchant,REVISION')],
])('a table with %s reads the same', (_title, change) => {
  expect(read(change(printedBy('psql-csv').toString()))).toEqual(ROWS);
});

test.each(['', '\n', 'null\n', '[]', 'transaction_id,merchant\n', printedBy('psql-empty').toString()])(
  '%j is no rows',
  (output) => expect(read(output)).toEqual([]),
);

test.each([
  printedBy('psql-merchant-object-csv'),
  printedBy('psql-merchant-object-aligned'),
  JSON.stringify(
    ROWS.map(({ transactionId, merchant }) => ({ transactionId, merchant: merchant && { name: merchant } })),
    null,
    2,
  ),
])('a merchant may be the whole object (%#)', (output) => {
  expect(unpadded(read(output))).toEqual(ROWS.map(({ transactionId, merchant }) => ({ transactionId, merchant })));
});

test('an identifier stays as it is written', () => {
  const ids = (output) => read(output).map(({ transactionId }) => transactionId);
  expect(ids('transaction_id,id\n007,a\nNULL,b\n" Tx ",c')).toEqual(['007', 'NULL', ' Tx ']);
  expect(ids('{"transactionId": 12345678901234567891}')).toEqual(['12345678901234567891']);
});

test("MongoDB's _id gives way to id", () => {
  expect(read('[{"_id":"65f1","id":"enr_1","transactionId":"tx-1"}]')).toEqual([
    { transactionId: 'tx-1', id: 'enr_1' },
  ]);
});

test("a table's own id is not taken for Noryo's", () => {
  const own = read('id|transaction_id|merchant\n41|tx-1|Lidl');
  expect(withoutOwnIds(own, own)).toEqual([{ transactionId: 'tx-1', merchant: 'Lidl' }]);
  expect(withoutOwnIds(ROWS, ROWS)).toEqual(ROWS);
});

test.each([
  ['tx-1|Lidl', 'sqlite3 -header'],
  ['id,transaction_id,id\n1,tx-1,enr_1', 'two columns are named "id"'],
  ['descriptor|merchant\n----|----\nA|B|Lidl', 'at line 3: this row has a value in a column with no name'],
  ['descriptor,merchant\n"A,Lidl', 'the table cannot be read'],
  ['{"descriptor":"A"}\n{"descriptor":', 'the JSON that begins on line 2'],
  ['[{"merchant":"Lidl"}]', 'no row has a transactionId or a descriptor'],
  ['[["tx-1"]]', 'something other than an object'],
  [Buffer.from('descriptor\nCAFÉ', 'latin1'), 'not UTF-8'],
  [Buffer.from('\ufeffdescriptor', 'utf16le'), 'is UTF-16'],
  [Buffer.from('descriptor', 'utf16le'), 'is UTF-16'],
  [Buffer.from('\0\0\0\0 a hole in a file'), 'is not JSON'],
  ['json_agg\nhello', 'not JSON'],
  [printedBy('psql-json-agg-aligned'), 'as psql -X -At does'],
])('%j is refused with its cause', (output, cause) => {
  expect(() => read(output)).toThrow(InputError);
  expect(() => read(output)).toThrow(cause);
});

test.each([
  ['a table', 'transaction_id,revision\n', (index) => `tx-${index},1`],
  ['JSON lines', '', (index) => `{"transactionId":"tx-${index}","revision":1}`],
])('100,000 rows are read from %s', (_title, header, line) => {
  const rows = read(header + Array.from({ length: 100_000 }, (_, index) => line(index)).join('\n'));
  expect([rows.length, rows.at(-1)]).toEqual([100_000, { transactionId: 'tx-99999', revision: '1' }]);
});
