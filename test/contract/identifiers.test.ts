import { describe, expect, test } from 'vitest';
import { COFFEE, simulator } from '../support/simulator.ts';

describe('at least one identifier', () => {
  test('D1, D2: a create with neither is refused with the documented body', async () => {
    const sim = await simulator();
    const { status, json, headers } = await sim.create();
    expect(status).toBe(400);
    expect(headers['content-type']).toBe('application/problem+json');
    expect(Object.entries(json)).toEqual([
      ['type', 'https://developer.noryo.app/errors/identifier_required'],
      ['title', 'Identifier required'],
      ['status', 400],
      ['code', 'identifier_required'],
      ['detail', 'provide an Idempotency-Key or an external_transaction_id'],
      ['request_id', headers['noryo-request-id']],
    ]);
    expect(await sim.units()).toBe(0);
  });

  test('A3: a null transaction id is an absent one', async () => {
    const sim = await simulator();
    expect((await sim.create({ id: null })).json.code).toBe('identifier_required');
    expect((await sim.create({ id: null, key: 'k' })).json.external_transaction_id).toBeNull();
  });

  test('D3, D24, A12: each attempt has its own request id, by which it can be found', async () => {
    const sim = await simulator();
    const answers = [await sim.create({ key: 'k' }), await sim.create({ key: 'k' }), await sim.create()];
    const ids = answers.map(({ headers }) => headers['noryo-request-id']);
    expect(new Set(ids).size).toBe(3);
    expect(ids).toEqual(Array(3).fill(expect.stringMatching(/^req_\w+$/)));
    expect(await sim.attempts({ requestId: ids[1] })).toMatchObject([{ noryoDid: { outcome: 'replayed' } }]);
  });
});

describe('Idempotency-Key', () => {
  test.each(['!', '~', '"quoted"', 'k'.repeat(255)])('D4: a key is 1 to 255 visible ASCII bytes: %s', async (key) => {
    const sim = await simulator();
    expect((await sim.create({ key })).status).toBe(200);
    expect(await sim.keys()).toMatchObject([{ key }]);
  });

  test.each([
    ['empty', ''],
    ['too long', 'k'.repeat(256)],
    ['with a space', 'a b'],
    ['with a tab', 'a\tb'],
    ['not ASCII', 'clé'],
    ['sent twice', ['k', 'k']],
  ])('D4, A14: a key that is %s is refused', async (_flaw, key) => {
    const sim = await simulator();
    expect((await sim.create({ key, id: 'tx' })).json).toMatchObject({ status: 400, code: 'invalid_idempotency_key' });
    expect(await sim.transactions()).toEqual([]);
  });

  test('D4: a key is never normalised', async () => {
    const sim = await simulator();
    for (const key of ['KEY-1', 'key-1', 'key_1', '"key-1"']) await sim.create({ key });
    expect(await sim.units()).toBe(4);
  });

  test('D5, A12: the same key and request replay the memorised body, byte for byte, unbilled', async () => {
    const sim = await simulator();
    const first = await sim.create({ key: 'k' });
    const second = await sim.create({ key: 'k' });
    expect(first.headers).not.toHaveProperty('noryo-idempotency-replayed');
    expect(second).toMatchObject({ status: 200, replayed: true, body: first.body, json: { billable: true, units: 1 } });
    expect(await sim.units()).toBe(1);
  });

  test('D6: the same key with another request is refused, and still replays its own', async () => {
    const sim = await simulator();
    await sim.create({ key: 'k' });
    const reuse = await sim.create({ key: 'k', fields: { note: 'not economic' } });
    expect(reuse.json).toMatchObject({ status: 409, code: 'idempotency_key_reuse' });
    expect((await sim.create({ key: 'k' })).replayed).toBe(true);
  });

  test("A4: member order and spacing do not count for a key, but a descriptor's case and the path do", async () => {
    const sim = await simulator();
    const { json } = await sim.create({ key: 'k', body: '{"descriptor":"Lidl","amount":4.50}' });
    expect((await sim.create({ key: 'k', body: ' { "amount": 4.5,\r\n"descriptor": "\\u004cidl" }' })).replayed).toBe(
      true,
    );
    expect((await sim.create({ key: 'k', body: '{"descriptor":"LIDL","amount":4.50}' })).status).toBe(409);
    expect((await sim.create({ key: 'k', body: '{"descriptor":"Lidl","amount":"4.50"}' })).status).toBe(409);
    expect((await sim.refresh(json.id, { key: 'k' })).json.code).toBe('idempotency_key_reuse');
  });

  test('D5, A10: a key is live for 24 hours from settlement, and a replay does not renew it', async () => {
    const sim = await simulator();
    await sim.create({ key: 'k' });
    await sim.advanceClock('23h58m');
    expect((await sim.create({ key: 'k' })).replayed).toBe(true);
    await sim.advanceClock('2m');
    expect(await sim.create({ key: 'k', fields: { amount: '9' } })).toMatchObject({ status: 200, replayed: false });
    expect((await sim.create({ key: 'k', fields: { amount: '9' } })).replayed).toBe(true);
    expect(await sim.units()).toBe(2);
  });

  test('A6: a deduplicated 200 is memorised, and no error is', async () => {
    const sim = await simulator();
    await sim.create({ id: 'tx' });
    expect((await sim.create({ key: 'k', id: 'tx', fields: { amount: '9' } })).status).toBe(409);
    const deduplicated = await sim.create({ key: 'k', id: 'tx' });
    expect(deduplicated).toMatchObject({ replayed: false, json: { deduplicated: true } });
    expect(await sim.create({ key: 'k', id: 'tx' })).toMatchObject({ replayed: true, body: deduplicated.body });
  });
});

describe('external_transaction_id', () => {
  test.each(['x', ' ', '😀'.repeat(255), "'; DROP TABLE keys; --", 'a\u0000b'])(
    'D7, A3: an id is a string of 1 to 255 code points: %j',
    async (id) => {
      const sim = await simulator();
      expect((await sim.create({ id })).json.external_transaction_id).toBe(id);
      expect((await sim.create({ id })).json).toMatchObject({ deduplicated: true, external_transaction_id: id });
    },
  );

  test.each([[''], ['x'.repeat(256)], [42], [true], [['tx']], ['\ud800']])('D7, A14: %j is no id', async (id) => {
    const sim = await simulator();
    const { json } = await sim.create({ id });
    expect(json).toMatchObject({ status: 400, code: 'invalid_request' });
    expect(json.detail).toContain('external_transaction_id');
  });

  test('D7: an id is compared verbatim', async () => {
    const sim = await simulator();
    for (const id of ['tx', 'TX', 'tx ', '\u00e9', 'e\u0301', 'a\u0000b', 'a\u0000c']) await sim.create({ id });
    expect(await sim.units()).toBe(7);
  });

  test('D8: the same id and economic input give the current result, deduplicated and unbilled', async () => {
    const sim = await simulator();
    const first = await sim.create({ key: 'k1', id: 'tx' });
    const second = await sim.create({ key: 'k2', id: 'tx' });
    const flags = { deduplicated: true, deduplicated_by: 'external_transaction_id', billable: false, units: 0 };
    expect(second.json).toEqual({ ...first.json, ...flags });
    expect(second.replayed).toBe(false);
    expect(await sim.units()).toBe(1);
  });

  test.each([
    { descriptor: 'LIDL' },
    { amount: '4.51' },
    { amount: '-4.50' },
    { amount: null },
    { currency: 'usd' },
    { date: '2026-01-01' },
    { country: 'FR' },
    { mcc: '5411' },
  ])('D9, D10, A2: the same id with another economic input is a conflict: %j', async (fields) => {
    const sim = await simulator();
    await sim.create({ id: 'tx' });
    expect((await sim.create({ id: 'tx', fields })).json).toMatchObject({
      status: 409,
      code: 'transaction_id_conflict',
    });
    expect(await sim.units()).toBe(1);
  });

  test.each([
    [{ descriptor: 'CB MONOPRIX' }, { descriptor: '  cb \t monoprix\n' }],
    [{ descriptor: 'CAF\u00c9' }, { descriptor: 'cafe\u0301' }],
    [{ descriptor: 'STRASSE' }, { descriptor: 'straße' }],
    [{ amount: '4.50' }, { amount: 4.5 }],
    [{ amount: '4.50' }, { amount: '04.5' }],
    [{ country: null }, {}],
    [{ note: 'one' }, { note: 'another' }],
  ])('D10, A2, A3: %j and %j are the same economic input', async (one, other) => {
    const sim = await simulator();
    await sim.create({ id: 'tx', fields: one });
    expect((await sim.create({ id: 'tx', fields: other })).json.deduplicated).toBe(true);
  });

  test('A3: an amount is compared by its exact value, beyond what a double holds', async () => {
    const sim = await simulator();
    const body = (amount) => `{"descriptor":"X","external_transaction_id":"tx","amount":${amount}}`;
    await sim.create({ body: body('12345678901234567890.01') });
    expect((await sim.create({ body: body('"12345678901234567890.010"') })).status).toBe(200);
    expect((await sim.create({ body: body('12345678901234567890.02') })).status).toBe(409);
  });

  test('A2: the setting economicFields replaces the list', async () => {
    const sim = await simulator({ settings: { economicFields: ['descriptor', 'account'] } });
    await sim.create({ id: 'tx', fields: { account: 'a' } });
    expect((await sim.create({ id: 'tx', fields: { account: 'a', amount: '9' } })).json.deduplicated).toBe(true);
    expect((await sim.create({ id: 'tx', fields: { account: 'b' } })).status).toBe(409);
  });

  test('D7, D11: a result expires after 90 days, and its id never does', async () => {
    const sim = await simulator();
    await sim.create({ id: 'tx' });
    await sim.advanceClock('89d23h');
    expect((await sim.create({ id: 'tx' })).json.deduplicated).toBe(true);
    for (const duration of ['61m', '3650d']) {
      await sim.advanceClock(duration);
      expect((await sim.create({ id: 'tx' })).json).toMatchObject({ status: 410, code: 'result_content_expired' });
    }
    expect(await sim.units()).toBe(1);
  });
});

test('D12: both identifiers are scoped to a workspace and an environment', async () => {
  const sim = await simulator();
  for (const credential of ['sim_test_a', 'sim_live_a', 'sim_test_b', 'sim_test_A']) {
    const answer = await sim.create({ key: 'k', id: 'tx', credential });
    expect(answer).toMatchObject({ replayed: false, json: { deduplicated: false } });
  }
  expect([await sim.units('a'), await sim.units('b'), await sim.units('*')]).toEqual([2, 1, 4]);
});

test('A11, A12: a result has the assumed members, and bills one unit whatever its status', async () => {
  const sim = await simulator();
  expect((await sim.create({ id: 'tx' })).json).toEqual({
    id: expect.stringMatching(/^enr_\w+$/),
    revision: 1,
    external_transaction_id: 'tx',
    status: 'resolved',
    merchant: {
      name: 'Blue Bottle Coffee',
      category: 'coffee',
      website: 'bluebottlecoffee.com',
      intermediary: 'Square',
      confidence: 0.97,
    },
    resolved_at: expect.stringMatching(/^\d{4}-.*Z$/),
    deduplicated: false,
    deduplicated_by: null,
    billable: true,
    units: 1,
  });
  const { json } = await sim.create({ key: 'k', body: { ...COFFEE, descriptor: '0421' } });
  expect(json).toMatchObject({ status: 'not_found', merchant: null, units: 1 });
  expect(await sim.units()).toBe(2);
});
