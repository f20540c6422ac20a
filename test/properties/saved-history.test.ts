import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draw } from '../../src/base/chance/draw.ts';
import { startSimulator } from '../../src/library/index.ts';
import { scenarioFile } from '../../src/report/scenario-file.ts';
import { httpCall } from '../../src/server/http/http-call.ts';
import { loadScenario } from '../../src/simulator/scenario/load-scenario.ts';
import { playSteps } from '../../src/workshop/play-steps.ts';
import { folderFor } from '../support/cli.ts';

const FAULTS =
  'ambiguous-500 engine-error contention drop-request drop-response cut-body gateway-error rate-limit refusal engine-partial slow-engine:delay=1ms..5ms slow-settlement:delay=1ms..9ms'.split(
    ' ',
  );
const SEEDS = Array.from({ length: Number(process.env.PROPERTY_RUNS ?? 1000) / 40 }, (_, seed) => seed);

/** A client that the seed decides. Returns what it saw. */
async function callAtRandom(sim, seed) {
  const [seen, ids] = [[], []];
  for (let step = 0; step < 14; step += 1) {
    const pick = (purpose, items) => items[Math.floor(draw(seed, step, purpose) * items.length)];
    if (draw(seed, step, 'clock') < 0.15) await sim.advanceClock(pick('time', ['90m', '25h', '91d']));
    const id = draw(seed, step, 'refresh') < 0.2 && pick('result', ids);
    const row = {
      descriptor: pick('shop', ['LIDL', 'yes: no', '0742']),
      external_transaction_id: pick('id', ['a', 'b', 'c', '1']),
    };
    const { ending, status, body } = await httpCall(`${sim.url}/merchant/v1/enrichments${id ? `/${id}/refresh` : ''}`, {
      headers: { 'Idempotency-Key': pick('key', ['k1', 'k2', 'k3', '004', `new-${step}`, `new-${step}`]) },
      body: id ? '' : JSON.stringify(row),
    });
    if (ending === 'answer' && status === 200) ids.push(JSON.parse(body).id);
    seen.push([ending, status]);
  }
  return { seen, units: (await sim.ledger()).units };
}

async function missesOf(scenario, context) {
  const file = join(folderFor(context), 'saved.yaml');
  writeFileSync(file, scenarioFile(scenario));
  const misses = [];
  await playSteps(loadScenario(file), {
    start() {},
    before() {},
    after: (played) => void misses.push(...played.misses),
  });
  return misses;
}

test.for(SEEDS)('with seed %i, a saved history gives the same answers and the same bill', async (seed, context) => {
  const faults = FAULTS.filter((fault) => draw(seed, fault) < 0.5).map(
    (fault) => `${fault}${fault.includes(':') ? ',' : ':'}probability=0.2`,
  );
  await using first = await startSimulator({ seed, faults, settings: { settlementBound: '5ms' } });
  const happened = await callAtRandom(first, seed);
  const saved = await first.history();
  expect(saved.steps.length).toBeGreaterThanOrEqual(14);
  expect(await missesOf(saved, context)).toEqual([]);

  await using again = await startSimulator({ seed: seed + 1, faults: saved.faults, settings: saved.settings });
  expect(await callAtRandom(again, seed)).toEqual(happened);
});

test('calls that timed out or overlapped are played so', async (context) => {
  await using sim = await startSimulator({ faults: ['slow-engine:delay=600ms', 'hang:match.key=k2'] });
  const send = (key, timeoutMs?) =>
    httpCall(`${sim.url}/merchant/v1/enrichments`, {
      headers: { 'Idempotency-Key': key },
      body: '{"descriptor":"LIDL"}',
      timeoutMs,
    });
  await send('k1', 200);
  const retry = send('k1');
  await sim.waitForAttempts(1, { key: 'k1' });
  await Promise.all([retry, send('k2', 600)]);
  await sim.report();
  const saved = await sim.history();
  expect(saved.steps.filter((step) => step.expect?.timeout)).toHaveLength(2);
  expect(await missesOf(saved, context)).toEqual([]);
});
