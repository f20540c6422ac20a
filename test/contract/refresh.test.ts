import { expect, test } from 'vitest';
import { simulator } from '../support/simulator.ts';

async function withEnrichment() {
  const sim = await simulator();
  return { sim, id: (await sim.create({ id: 'tx' })).json.id };
}

test('D13: a refresh always needs a key', async () => {
  const { sim, id } = await withEnrichment();
  expect((await sim.refresh(id)).json).toMatchObject({ status: 400, code: 'idempotency_key_required' });
});

test('D13: a refresh is possible only if the create carried a transaction id', async () => {
  const sim = await simulator();
  const { json } = await sim.create({ key: 'k' });
  expect((await sim.refresh(json.id, { key: 'r' })).json).toMatchObject({ status: 409, code: 'refresh_not_available' });
  expect(await sim.units()).toBe(1);
});

test('D14, A11, A13: a recalculated refresh bills a unit and replaces the current result', async () => {
  const { sim, id } = await withEnrichment();
  const { json } = await sim.refresh(id, { key: 'r' });
  expect(json).toMatchObject({
    id,
    revision: 2,
    status: 'refresh_recalculated',
    external_transaction_id: 'tx',
    units: 1,
  });
  expect((await sim.create({ id: 'tx' })).json).toMatchObject({ revision: 2, resolved_at: json.resolved_at });
  expect((await sim.ledger()).charges).toMatchObject([{ route: 'create' }, { route: 'refresh', transactionId: 'tx' }]);
});

test.each([
  ['engine-partial', 'partial'],
  ['engine-not-found', 'not_found'],
])('D14, A11: after %s the refresh is %s, is billed, and replaces nothing', async (fault, status) => {
  const { sim, id } = await withEnrichment();
  const before = await sim.create({ id: 'tx' });
  await sim.advanceClock('1h');
  await sim.inject(fault);
  expect((await sim.refresh(id, { key: 'r' })).json).toMatchObject({ id, revision: 1, status, units: 1 });
  expect((await sim.create({ id: 'tx' })).body).toBe(before.body);
  expect(await sim.units()).toBe(2);
});

test('D5, A13: a refresh replays under its key, whether its body is empty or {}', async () => {
  const { sim, id } = await withEnrichment();
  const first = await sim.refresh(id, { key: 'r' });
  expect(await sim.refresh(id, { key: 'r', body: {} })).toMatchObject({ replayed: true, body: first.body });
  expect((await sim.refresh(id, { key: 'r2', body: { force: true } })).json.code).toBe('invalid_request');
  expect(await sim.units()).toBe(2);
});

test('D12, A13: an enrichment is not found under another id, workspace or environment', async () => {
  const { sim, id } = await withEnrichment();
  const calls = [['enr_none'], ['%zz'], [id, 'sim_test_other'], [id, 'sim_live_default']];
  for (const [enrichmentId, credential] of calls) {
    const { json } = await sim.refresh(enrichmentId, { key: 'r', credential });
    expect(json).toMatchObject({ status: 404, code: 'enrichment_not_found' });
  }
});

test("A10, A13: content ages from the current result's settlement, and once expired cannot be refreshed", async () => {
  const { sim, id } = await withEnrichment();
  await sim.advanceClock('60d');
  await sim.refresh(id, { key: 'r1' });
  await sim.advanceClock('60d');
  expect((await sim.create({ id: 'tx' })).status).toBe(200);
  await sim.advanceClock('31d');
  expect((await sim.refresh(id, { key: 'r2' })).json).toMatchObject({ status: 410, code: 'result_content_expired' });
});

test('A13: concurrent refreshes each raise the revision by one', async () => {
  const { sim, id } = await withEnrichment();
  const hold = await sim.inject('hold', { at: 'settlement', times: 2 });
  const answers = Promise.all([sim.refresh(id, { key: 'r1' }), sim.refresh(id, { key: 'r2' })]);
  await sim.waitForAttempts(3, { wait: '30s' });
  await hold.release();
  expect((await answers).map(({ json }) => json.revision).sort()).toEqual([2, 3]);
});

test('D18: a refresh that is settled and answered 500 bills once', async () => {
  const { sim, id } = await withEnrichment();
  await sim.inject('settled-500');
  expect((await sim.refresh(id, { key: 'r' })).status).toBe(500);
  expect(await sim.refresh(id, { key: 'r' })).toMatchObject({ replayed: true, json: { revision: 2 } });
  expect(await sim.units()).toBe(2);
});
