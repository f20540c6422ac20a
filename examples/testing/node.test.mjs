// node --test examples/testing/node.test.mjs
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkClient, startSimulator } from 'noryo-sim';
import { coffee, enrich } from './enrich.cjs';

test('a lost answer is fetched again, for free', async (t) => {
  const sim = await startSimulator({ faults: ['drop-response'] });
  t.after(() => sim.close());

  const { merchant } = await enrich(sim, coffee);
  assert.equal(merchant.name, 'Blue Bottle Coffee');
  assert.equal((await sim.ledger()).units, 1);
  await sim.verify();
});

test('a statement imported again three weeks later is not billed again', async (t) => {
  const sim = await startSimulator();
  t.after(() => sim.close());

  await enrich(sim, coffee);
  await sim.advanceClock('21 days');
  assert.equal((await enrich(sim, coffee)).deduplicated, true);
});

test('the client survives every fault', () => checkClient((context) => enrich(context, coffee)));
