import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wireFile } from '../../src/report/wire-file.ts';
import { merchantDocument } from '../../src/server/openapi/merchant-document.ts';
import { unseenResult } from '../../src/simulator/journal/describe.ts';
import { inlineWire, loadWire } from '../../src/simulator/scenario/load-wire.ts';
import { ROOT, scratchFile, scratchFolder } from '../support/cli.ts';
import { conformanceTo } from '../support/openapi.ts';
import { CREATE, simulator } from '../support/simulator.ts';

const NESTED = join(ROOT, 'test/fixtures/wires/nested.yaml');
const BY_TRANSACTION = '/merchant/v1/transactions/{external_transaction_id}/refresh';
const BILLED = '"deduplicated":false,"deduplicated_by":null,"billable":true,"units":1}';

test('a new result and its replay get createdStatus and the same bytes; a deduplicated one and a refresh get 200', async () => {
  const sim = await simulator({ wire: NESTED });
  const first = await sim.create({ key: 'a', id: 'tx' });
  const id = first.json.data.enrichment_id;
  expect([first.status, first.body]).toEqual([
    201,
    `{"data":{"object":"enrichment","enrichment_id":"${id}","outcome":"matched","counterparty":{"display_name":"Blue Bottle Coffee","url":"https://bluebottlecoffee.com","logo":null}},"meta":{"version":1,"shard":9007199254740993},${BILLED}`,
  ]);
  expect(await sim.create({ key: 'a', id: 'tx' })).toMatchObject({ status: 201, body: first.body, replayed: true });
  const known = {
    status: 200,
    json: { deduplicated: true, deduplicated_by: 'external_transaction_id', billable: false, units: 0 },
  };
  for (const replayed of [false, true])
    expect(await sim.create({ key: 'b', id: 'tx' })).toMatchObject({ ...known, replayed });
  expect(await sim.refresh(id, { key: 'c' })).toMatchObject({
    status: 200,
    json: { data: { outcome: 'refresh_recalculated' }, meta: { version: 2 } },
  });
  expect(await sim.report({ strict: true })).toMatchObject({ verdict: 'pass', units: 2 });
});

test('with no merchant it is emptyResult, or else result with nulls', async () => {
  const ask = async (wire) =>
    (await (await simulator({ wire })).create({ key: 'k', fields: { descriptor: '1234' } })).json;
  expect((await ask(NESTED)).data).toEqual({
    enrichment_id: expect.any(String),
    outcome: 'not_found',
    counterparty: null,
  });
  const result = { name: '{merchant.name}', url: 'https://{merchant.website}/', all: '{merchant}' };
  expect(await ask({ result })).toMatchObject({ name: null, url: null, all: null, units: 1 });
});

test.each([
  [
    'pasted with their values',
    { units: 1, deduplicated: false, a: 1 },
    '{"units":0,"deduplicated":true,"a":1,"deduplicated_by":"external_transaction_id","billable":false}',
  ],
  [
    'pasted deeper down',
    { b: { billable: true, units: 1 } },
    '{"b":{"billable":false,"units":0},"deduplicated":true,"deduplicated_by":"external_transaction_id"}',
  ],
  [
    'placed elsewhere',
    { cost: '{units}', fee: { units: 4 } },
    '{"cost":0,"fee":{"units":4},"deduplicated":true,"deduplicated_by":"external_transaction_id","billable":false}',
  ],
])('the members that Noryo documents tell the truth when they are %s', async (_title, result, body) => {
  const sim = await simulator({ wire: { result } });
  await sim.create({ id: 'tx' });
  expect((await sim.create({ id: 'tx' })).body).toBe(body);
});

test("a merchant's name stays text, whatever quotes or braces it has", async () => {
  const name = '"},{id} \\ {merchant.name} $& </b>';
  const sim = await simulator({
    merchants: [{ match: '*', name }],
    wire: { result: { a: '{merchant.name}', b: '<{merchant.name}> {{x}} {"y":1}' } },
  });
  expect((await sim.create({ key: 'k' })).json).toMatchObject({ a: name, b: `<${name}> {x} {"y":1}` });
});

test('a renamed code is what the client and the journal see, and the judge still knows it', async () => {
  const rename = { idempotency_key_required: 'key_missing', route_not_found: 'no_route', rate_limited: 'slow_down' };
  const sim = await simulator({ wire: { rename } });
  const { id } = (await sim.create({ key: 'a', id: 'tx' })).json;
  expect((await sim.refresh(id)).json).toMatchObject({
    status: 400,
    code: 'key_missing',
    type: expect.stringMatching(/key_missing$/),
  });
  await sim.refresh(id, { key: 'cured' });
  await sim.inject('rate-limit');
  expect([(await sim.create({ key: 'b' })).json.code, (await sim.send('/x')).json.code]).toEqual([
    'slow_down',
    'no_route',
  ]);
  expect((await sim.attempts())[1]).toMatchObject({
    clientSaw: { code: 'key_missing' },
    noryoDid: { code: 'idempotency_key_required' },
  });
  expect((await sim.report()).findings.map(({ mistake }) => mistake)).not.toContain('retried-refusal');
});

test.each([
  [BY_TRANSACTION, (_id, tx) => [`/merchant/v1/transactions/${encodeURIComponent(tx)}/refresh`]],
  ['/v2/{ID}:refresh', (id) => [`/v2/${id}:refresh`, {}]],
  ['/v2/refresh', (id) => ['/v2/refresh', { id }]],
  ['/v2/refresh', (id) => ['/v2/refresh', { enrichment_id: id, external_transaction_id: null }]],
  ['/v2/refresh', (_id, tx) => ['/v2/refresh', { external_transaction_id: tx }]],
])('a refresh at %s finds its result, and no other (%#)', async (refresh, callFor) => {
  const wire = { refresh, result: { enrichment_id: '{id}', revision: '{revision}' } };
  const sim = await simulator({ wire });
  const send = (key, ...names) => sim.send(callFor(...names)[0], { key, body: callFor(...names)[1] });
  const [one, other] = ['A/1 é%', 'a/1 é%'];
  const idOf = async (tx) => (await sim.create({ key: encodeURI(tx), id: tx })).json.enrichment_id;
  const [id, otherId] = [await idOf(one), await idOf(other)];
  const first = await send('r', id, one);
  expect(first).toMatchObject({ status: 200, json: { enrichment_id: id, revision: 2 } });
  expect(await send('r', id, one)).toMatchObject({ body: first.body, replayed: true });
  expect((await send('r2', otherId, other)).json).toMatchObject({ enrichment_id: otherId, revision: 2 });
  expect(await sim.report({ strict: true })).toMatchObject({ verdict: 'pass', units: 4 });
  const [path, body] = callFor(id, one);
  expect((await sim.attempts())[2]).toMatchObject({
    route: 'refresh',
    path,
    body: JSON.stringify(body) ?? '',
    transactionId: one,
    enrichmentId: id,
  });

  expect((await send('r', otherId, other)).json.code).toBe('idempotency_key_reuse');
  // Each kind of id is good only in its own place.
  expect((await send('r3', 'tx', id)).json.code).toBe('enrichment_not_found');
  expect((await sim.refresh(id, { key: 'r4' })).json).toMatchObject({
    status: 404,
    detail: expect.stringContaining(inlineWire(wire).shape.refresh.path),
  });
});

test.each([undefined, {}, { id: 7 }, { id: 'a', why: 'b' }, '[', { other: 'a' }])(
  'a refresh whose body is %j is refused',
  async (body) => {
    const sim = await simulator({ wire: { refresh: '/refresh' } });
    expect((await sim.send('/refresh', { key: 'k', body })).json.code).toBe('invalid_request');
  },
);

test('faults damage the answer in its wire shape, and the journal shows what was missed in that shape', async () => {
  const sim = await simulator({
    wire: NESTED,
    faults: ['cut-body', 'settled-500:match.key=b', 'trickle-body:delay=20ms,match.key=c'],
  });
  const cut = await sim.create({ key: 'a' });
  await sim.create({ key: 'b' });
  expect(await sim.create({ key: 'c' })).toMatchObject({ status: 201, json: { meta: { version: 1 } } });
  const [a, b] = [await sim.create({ key: 'a' }), await sim.create({ key: 'b' })];
  expect([cut.status, cut.body]).toEqual([201, a.body.slice(0, a.body.length >> 1)]);
  expect((await sim.attempts()).map(unseenResult)).toEqual([a.body, b.body, '', '', '']);
});

test('a database is the same under any wire, and a key replays across them', async () => {
  const db = join(scratchFolder(), 'noryo.db');
  const shaped = await simulator({ db, wire: { refresh: BY_TRANSACTION, result: { data: '{id}' } } });
  const { data: id } = (await shaped.create({ key: 'a', id: 'tx' })).json;
  await shaped.send('/merchant/v1/transactions/tx/refresh', { key: 'r' });
  await shaped.close();
  const plain = await simulator({ db });
  expect(await plain.create({ key: 'a', id: 'tx' })).toMatchObject({ replayed: true, json: { id, revision: 1 } });
  expect(await plain.refresh(id, { key: 'r' })).toMatchObject({ replayed: true, json: { id, revision: 2 } });
});

test('the file that `wire` prints changes no byte', async () => {
  const merchants = [{ match: 'ODD*', name: 'Ünï "q" \ud83d\ude00', confidence: 0.1 }];
  async function transcript(wire) {
    const sim = await simulator({ wire, merchants, faults: ['engine-partial:match.key=p', 'rate-limit:match.key=l'] });
    const first = await sim.create({ key: 'a', id: 'tx' });
    const answers = [
      first,
      await sim.refresh(first.json.id, { key: 'r' }),
      await sim.refresh('none', { key: 'n' }),
      await sim.send('/x'),
    ];
    for (const call of [
      { key: 'a', id: 'tx' },
      { id: 'tx' },
      { key: 'p' },
      { key: 'l' },
      {},
      ...['ODD', '12'].map((descriptor) => ({ id: descriptor, fields: { descriptor } })),
    ]) {
      answers.push(await sim.create(call));
    }
    return JSON.stringify(answers.map(({ status, headers: { date, ...headers }, body }) => [status, headers, body]))
      .replace(/(enr|req)_\w+/g, '$1')
      .replace(/\d{4}-[\d-]+T[\d:.]+Z/g, 'time');
  }
  expect(await transcript(scratchFile('wire.yaml', wireFile()))).toBe(await transcript());
});

test.each([
  NESTED,
  { refresh: '/refresh', result: { list: ['{id}', 1.5, { a: null }], m: '{merchant}', t: 'v{revision}' } },
  { refresh: BY_TRANSACTION },
])('the OpenAPI description of a wire validates its answers, and not ours (%#)', async (given) => {
  const wire = typeof given === 'string' ? loadWire(given) : inlineWire(given);
  const conforms = conformanceTo(merchantDocument('', wire));
  const sim = await simulator({ wire: given });
  for (const call of [
    { id: 'tx' },
    { id: 'tx' },
    { key: 'k', fields: { descriptor: '12' } },
    { key: 'u', fields: { descriptor: 'ZED' } },
    {},
  ]) {
    conforms('POST', CREATE, await sim.create(call));
  }
  const { path, subject } = wire.shape.refresh;
  const [{ enrichmentId }] = await sim.transactions();
  for (const [id, tx, status] of [
    [enrichmentId, 'tx', 200],
    ['none', 'none', 404],
  ]) {
    const answer = await sim.send(path.replace(/\{.*\}/, subject === 'id' ? id : tx), {
      key: id,
      body: subject ? {} : { id },
    });
    expect(answer.status).toBe(status);
    conforms('POST', path, answer);
  }
  const ours = await (await simulator()).create({ key: 'k' });
  if (!given.refresh?.includes('{')) expect(() => conforms('POST', CREATE, ours)).toThrow();
});
