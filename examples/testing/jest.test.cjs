// npx jest examples/testing/jest.test.cjs
const { checkClient, startSimulator } = require('noryo-sim');
const { coffee, enrich } = require('./enrich.cjs');

let sim;
beforeEach(async () => {
  sim = await startSimulator();
});
afterEach(() => sim.close());

test('half an answer is retried, and billed once', async () => {
  await sim.scenario('cut-body');
  await enrich(sim, coffee);
  expect((await sim.ledger()).units).toBe(1);
  await sim.verify();
});

test('a refusal is not retried', async () => {
  await sim.inject('refusal', { times: 'always' });
  await expect(enrich(sim, coffee)).rejects.toThrow('transaction_id_conflict');
  expect(await sim.attempts()).toHaveLength(1);
});

test('the client survives every fault', () => checkClient((context) => enrich(context, coffee)), 60_000);
