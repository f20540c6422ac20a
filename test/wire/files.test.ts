import { expect, test } from 'vitest';
import { InputError } from '../../src/base/input/input-error.ts';
import { parseResults } from '../../src/check/results/parse-results.ts';
import { inlineWire, loadWire } from '../../src/simulator/scenario/load-wire.ts';
import { scratchFile } from '../support/cli.ts';

const STORED = JSON.stringify({
  id: 'enr_1',
  revision: 2,
  status: 'resolved',
  merchant: { name: 'Lidl' },
  deduplicated: false,
  deduplicated_by: null,
  billable: true,
  units: 1,
});
const answerOf = (wire) => wire.answerFor({ body: STORED }, 'create').body.replace(/,?"deduplicated".*/, '}');
const load = (text) => loadWire(scratchFile('wire.yaml', text));

const PASTED =
  '{"b":"{id}","10":12345678901234567890,"2":[1.10,-0,1e3,true,null],"__proto__":{"s":"a\\/b \\u00e9: #1"}}';
const SENT = '{"b":"enr_1","10":12345678901234567890,"2":[1.10,-0,1e3,true,null],"__proto__":{"s":"a/b é: #1"}}';
const pretty = (indent) =>
  PASTED.replace('{"b"', `{\n${indent}"b"`)
    .replaceAll(/,"(10|2|_)/g, `,\n${indent}"$1`)
    .replace(/\}$/, '\n}');

test.each([
  ['on one line', `result: ${PASTED}`],
  ['indented as a log has it', `result: ${pretty('  ')}\ncreatedStatus: 201`],
  ['with tabs, from the margin', `# mine\nresult:\n${pretty('\t')}\n\ncreatedStatus: 201`],
  ['not indented at all', `Result: ${pretty('')}`],
  ['as a block of text', `result: |\n  ${pretty('  ').replaceAll('\n', '\n  ')}`],
  ['in a JSON file', `{\n\t"created_status": "201",\n\t"result": ${pretty('\t\t')}\n}`],
  ['with a BOM and CRLF', `\ufeffresult: ${pretty('  ')}\n`.replaceAll('\n', '\r\n')],
])('JSON that is pasted %s keeps its numbers and its order', (_title, text) => {
  expect(answerOf(load(text))).toBe(SENT);
});

test('our own names may be spelt in any way, and what YAML would retype stays text', () => {
  const wire = load(
    'RENAME: { Resolved: OK }\nresult:\n  a: "{ Merchant.Name }"\n  b: x{STATUS}\n  c: 0742\n  d: &d { 2: 1, 1: 2 }\n  e: { <<: *d }\nemptyResult:\n',
  );
  expect(answerOf(wire)).toBe('{"a":"Lidl","b":"xOK","c":"0742","d":{"2":1,"1":2},"e":{"2":1,"1":2}}');
  expect(load('').shape.createdStatus).toBe(200);
});

test.each(
  [
    [
      'result:\n  a: 1\n  b: "{merchant.nmae}"',
      ':3: result.b: unknown placeholder "merchant.nmae". Did you mean "merchant.name"?',
    ],
    ['result:\n  a: 1\n  aB:\n    - x\n    - "{nope}"', ':5: result.aB[1]: unknown placeholder "nope"'],
    ['result:\n  a: 1\n  b: {id}', ':3: YAML takes {id} for a mapping. Quote it: "{id}".'],
    ['emptyResult: { "a": {merchant.name} }', ':1: YAML takes {merchant.name} for a mapping'],
    ['result:\n  b: {id} x', /:2: .*quote text that has/],
    ['result:\n  b: "{{id}}"', ':2: result.b: a placeholder has one pair of braces: {id}.'],
    ['result:\n  b: "of {merchant}"', ':2: result.b: {merchant} is an object'],
    ['result:\n  "{id}": 1', "a member's name cannot have a placeholder"],
    ['result:\n  a: 1\n  a: 2', ':3: "a" is given twice'],
    ['result: [1]', ':1: result: expected a JSON object'],
    ['result:\n  a: 1\n  units: "{revision}"', ':3: result.units: Noryo documents "units"'],
    ['{"enrichment_id": "e"}', /:1: unknown field "enrichment_id".*A pasted answer goes under "result"/],
    ['\nrefresh: /merchant/v1/enrichments', ':2: refresh: this would take creates too'],
    ['refresh: /merchant/v1/{id}', ':1: refresh: this would take creates too'],
    ['refresh: /_sim/refresh', 'collide with the control API'],
    ['refresh: /{id}/reset', 'collide with the control API'],
    ['refresh: POST /a/{id}', 'give only a path'],
    ['refresh: https://api.example/a/{id}', 'give only a path'],
    ['refresh: /a/:id/refresh', 'write the part that varies as {id}'],
    ['refresh: /a?id={id}', 'a path has no query'],
    ['refresh: /a/{id}/{id}', 'may have one placeholder'],
    ['refresh: /a/{transaction_id}', /unknown placeholder "transaction_id".*external_transaction_id/],
    ['createdStatus: 204', ':1: createdStatus: expected 200, 201 or 202, got 204.'],
    [
      'rename:\n  rate_limited: no\n  invalid_request: no',
      ':3: rename.invalid_request: "rate_limited" and "invalid_request" would both be "no"',
    ],
    ['rename:\n  resolved: partial', ':2: rename.resolved: "partial" and "resolved" would both be "partial"'],
    ['rename:\n  busy: wait', ':2: rename.busy: Noryo documents "busy", so it cannot be renamed'],
    ['rename:\n  not_found: none', 'Noryo documents "not_found"'],
    ['rename:\n  matched: resolved', /:2: rename.matched: unknown status or error code "matched".*Our name goes first/],
    [`result: ${'{"a":'.repeat(40)}1${'}'.repeat(40)}`, 'nested deeper than 32 levels'],
    [`result: { a: ${'x'.repeat(70_000)} }`, ':1: result: the answer is over 64 KiB'],
    [`result: { a: "${'{id}'.repeat(201)}" }`, 'over 200 placeholders'],
  ].map(([text, message]) => [text.slice(0, 60), text, message]),
)('%j is refused, with its line', (_title, text, message) => {
  expect(() => load(text)).toThrow(InputError);
  expect(() => load(text)).toThrow(message);
});

test('names may be swapped, and a status may share one with a code', () => {
  const wire = inlineWire({
    rename: { rate_limited: 'invalid_request', invalid_request: 'rate_limited', enrichment_not_found: 'not_found' },
  });
  expect(['rate_limited', 'enrichment_not_found', 'busy'].map((name) => wire.nameOf(name))).toEqual([
    'invalid_request',
    'not_found',
    'busy',
  ]);
});

test('an object may have big numbers, but only what JSON can hold', () => {
  expect(answerOf(inlineWire({ result: { a: 2n ** 64n, b: undefined } }))).toBe('{"a":18446744073709551616}');
  const circle = {};
  circle.self = circle;
  for (const result of [{ a: Number.NaN }, { a: new Date() }, { a: () => 1 }, circle]) {
    expect(() => inlineWire({ result })).toThrow(/^wire: result\./);
  }
});

test('--results may show what was stored as the wire gave it', () => {
  const wire = inlineWire({
    result: { data: { ref: 'urn:{id}', party: { label: '{merchant.name}' } }, etag: 'v{revision}' },
  });
  const party = { label: 'Lidl' };
  const rows = [party, { party }, JSON.stringify({ data: { party } }), 'Lidl'].map((merchant) => ({
    transactionId: 't',
    id: 'urn:enr_1',
    revision: 'v2',
    merchant,
  }));
  expect(parseResults(Buffer.from(JSON.stringify(rows)), { wire })).toEqual(
    Array(4).fill({ transactionId: 't', id: 'enr_1', revision: '2', merchant: 'Lidl' }),
  );
});
