import { expect, test } from 'vitest';
import { capped, filled, MIB } from './capped.ts';

const nested = (levels) => `{"descriptor":"A","x":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}`;
const refusal = (status, detail) => ({ status, detail: expect.stringContaining(detail) });

test('a body may have 1 MiB, whatever fills it, and no more', async () => {
  const { create } = await capped();
  const members = Array.from({ length: 90_000 }, (_, index) => `"${index.toString(36)}":0`);
  const bodies = [
    filled('{"descriptor":"A","x":"', 'x', '"}'),
    filled('{"descriptor":"A","x":[', '0,', '0]}'),
    filled('{"descriptor":"A","x":[', '{},', '0]}'),
    filled('{"descriptor":"A",', '"x":1,"x":2,', '"x":3}'),
    `{"descriptor":"A",${members}}`,
  ];
  expect(bodies[0]).toHaveLength(MIB);
  for (const [index, body] of bodies.entries()) expect((await create({ key: `k${index}`, body })).status).toBe(200);

  for (const headers of [{}, { 'Transfer-Encoding': 'chunked' }]) {
    const { json } = await create({
      key: 'k',
      body: `${bodies[0]} `,
      headers: { ...headers, Connection: 'keep-alive' },
    });
    expect(json).toMatchObject(refusal(413, '1 MiB'));
  }
});

test('a body may be nested 64 deep', async () => {
  const { create } = await capped();
  expect((await create({ key: 'k', body: nested(64) })).status).toBe(200);
  for (const body of [nested(65), nested(500_000), `{"amount":1e3,${nested(500_000).slice(1)}`]) {
    expect((await create({ key: 'k', body })).json).toMatchObject(refusal(400, 'deeper than 64'));
  }
  for (const body of [filled('', '['), filled('', '{"a":')]) {
    expect((await create({ key: 'k', body })).json).toMatchObject(refusal(400, 'not valid JSON'));
  }
});

test('a descriptor may have 1,000 characters, and a key or an id 255', async () => {
  const { create } = await capped();
  const longest = { key: 'k'.repeat(255), id: '🍩'.repeat(255), fields: { descriptor: '🍩'.repeat(1000) } };
  expect((await create(longest)).status).toBe(200);
  expect((await create({ key: 'k'.repeat(256) })).json).toMatchObject(refusal(400, '255'));
  expect((await create({ id: 'x'.repeat(256) })).json).toMatchObject(refusal(400, '255'));
  // Unicode normalisation takes minutes over the last.
  for (const descriptor of ['x'.repeat(1001), `x${' '.repeat(1e6)}x`, `x${'\u0301\u0316'.repeat(260_000)}`]) {
    expect((await create({ key: 'k', fields: { descriptor } })).json).toMatchObject(refusal(400, '1000'));
  }
});

test('headers over 16 KiB are refused', async () => {
  const { create } = await capped();
  expect((await create({ key: 'k'.repeat(16 * 1024) })).status).toBe(431);
});

test('an amount of any size is compared exactly, and never written out', async () => {
  const { create } = await capped();
  const zeros = '0'.repeat(1_000_000);
  const cases = [
    ['1e999999999', '"10e999999998"', '1e999999998'],
    ['1e-999999999', '0.1E-999999998', '0'],
    [`1${zeros}`, '1e1000000', `1${zeros}.1`],
    [`"0.${zeros}1"`, '1e-1000001', `"0.${zeros}x"`],
    [`1e${zeros}1`, '10', '1'],
    [`1e1${zeros}`, `1e1${zeros}`, `1e2${zeros}`],
  ];
  for (const [id, amounts] of cases.entries()) {
    const answers = [];
    for (const amount of amounts) {
      const { json } = await create({
        body: `{"descriptor":"A","external_transaction_id":"${id}","amount":${amount}}`,
      });
      answers.push(json.code ?? json.units);
    }
    expect(answers).toEqual([1, 0, 'transaction_id_conflict']);
  }
});
