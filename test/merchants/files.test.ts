import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { loadMerchants } from '../../src/simulator/scenario/load-merchants.ts';
import { scratchFile } from '../support/cli.ts';

const ENTRIES = [
  { match: '*ACME*', name: 'Acme, Inc', confidence: 0.5, refreshes: [{ name: 'Acme Group' }] },
  { match: '0076', name: '76' },
];
const CSV = 'match,name,confidence,refreshes\n*ACME*,"Acme, Inc",0.5,"[{""name"": ""Acme Group""}]"\n0076,76,,\n';
const NULLS = { name: null, category: null, confidence: null, status: null, refreshes: null };
const read = (extension, content) => loadMerchants(scratchFile(`m.${extension}`, content)).entries;

test.each([
  ['YAML', 'yaml', stringify(ENTRIES).replace(/"(\d+)"/g, '$1')],
  ['JSON with a BOM', 'json', `\ufeff${JSON.stringify(ENTRIES)}`],
  ['JSON with a null in each empty column', 'json', JSON.stringify(ENTRIES.map((entry) => ({ ...NULLS, ...entry })))],
  ['CSV', 'csv', CSV],
  ['CSV with a BOM, CRLF and empty rows', 'CSV', `\ufeff\n${CSV},,,\n`.replaceAll('\n', '\r\n')],
  ['CSV with semicolons and capitals', 'csv', CSV.replace(/,(?! )/g, ';').replace('match', ' Match ')],
  ['CSV with a title and a column of notes', 'csv', `My shops\n${CSV.replace(/^(?=.)/gm, 'note,')}just a note\n`],
  ["Excel's sep= line and decimal commas", 'csv', `sep=;\n${CSV.replace(/,(?! )/g, ';').replace('0.5', '0,5')}`],
  ['a table with tabs', 'tsv', CSV.replace(/,(?! )/g, '\t')],
])('%s gives the same entries', (_form, extension, content) => {
  expect(read(extension, content)).toEqual(ENTRIES);
});

test.each([
  ['yaml', '- match: A\n  name: a\n- match: B\n  nmae: b', ':4: unknown field "nmae". Did you mean "name"?'],
  ['yaml', '- match: *A*\n  name: a', ':1: a value that starts with * must be quoted'],
  ['yaml', '- match: A\n  status: not_found\n  refreshes:\n    - {}', ':4: refreshes[0].name: missing'],
  ['txt', 'match,name\nA,a', 'must end in .csv'],
  ['json', '[\n{"match": "[\\",", "name": "a"},\n{"match": "B"}]', ':3: name: missing'],
  ['json', '[\n{"match": "A"},\n]', ':3: this is not valid JSON'],
  ['csv', 'match,name\n\nA,a\nB,\n', ':4: name: missing'],
  ['csv', 'match,name\nA,Acme, Inc', ':2: this row has a value in a column with no name'],
  ['csv', 'match,name\nA,a\nB,"b\nC,c', ':3: a quote is out of place'],
  ['csv', 'match,name,catgory\n', ':1: unknown column "catgory". Did you mean "category"?'],
  ['csv', 'A,a\n', ':1: the first row must name the columns'],
  ['csv', 'match,name,confidence\nA,a,97', ':2: confidence: expected a number from 0 to 1'],
  ['csv', 'match,name,refreshes\nA,a,b', ':2: refreshes: expected a JSON list'],
  ['csv', 'match,name\n', 'it lists no merchants'],
  [
    'csv',
    `match,name\n${'A,\n'.repeat(50)}`,
    ':21: name: missing; give a name, or the status not_found.\nThere are more',
  ],
])('a bad .%s file, %j, is refused with its line', (extension, content, cause) => {
  expect(() => read(extension, content)).toThrow(cause);
});

test('a YAML list that is read in parts keeps its entries and its line numbers', () => {
  const entry = `- match: A\n  name: ${'a'.repeat(900)}\n  refreshes:\n  - name: b\n`;
  expect(read('yaml', entry.repeat(400))).toHaveLength(400);
  expect(() => read('yaml', `${entry.repeat(400)}- match: B`)).toThrow(':1601: name: missing');
});

test.each([
  ['tsv', '\t'],
  ['csv', ','],
])('in a .%s file, a quote within a value is text', (extension, delimiter) => {
  expect(
    read(extension, `match${delimiter}name\nSUB*${delimiter}12" Subs\nB${delimiter}b\n`).map(({ name }) => name),
  ).toEqual(['12" Subs', 'b']);
});
