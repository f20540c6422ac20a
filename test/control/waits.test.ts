import { expect, onTestFinished, test } from 'vitest';
import { Controls } from '../../src/server/control/controls.ts';
import { startServer } from '../../src/server/http/start-server.ts';
import { parseRule } from '../../src/simulator/faults/parse-rule.ts';
import { client } from '../support/simulator.ts';

async function server(faults = []) {
  const { url, simulation, close } = await startServer({ faults: faults.map(parseRule) });
  onTestFinished(close);
  return { ...client({ url }), simulation, controls: new Controls(simulation, 'default') };
}

test('a pending wait or report never looks again at attempts that have not moved', async () => {
  const { controls, create } = await server(['hold']);
  const held = create({ id: 'held' });
  await controls.waitForAttempts(1, 50_000);
  await create({ id: 'done' });
  const waits = [
    controls.waitForAttempts(5, 50_000, { transactionId: '*' }),
    controls.waitForQuiet(50_000, 50_000, { transactionId: '*' }),
  ];

  let looks = 0;
  for (const attempt of controls.journal().attempts) {
    const { transactionId } = attempt;
    Object.defineProperty(attempt, 'transactionId', { get: () => ++looks && transactionId });
  }
  for (const id of ['a', 'b', 'c']) await create({ id });
  await waits[0];
  expect(looks).toBe(0);
  controls.release();
  await Promise.all([held, ...waits]);
});

test('a wait counts only its own workspace and filter, and starts again after a reset', async () => {
  const { controls, create } = await server();
  await create({ id: 'a1' });
  const wait = controls
    .waitForAttempts(2, 50_000, { transactionId: 'a*' })
    .then(() => controls.journal().attempts.length);
  controls.reset();
  await create({ id: 'a2', credential: 'sim_test_other' });
  for (const id of ['a3', 'b', 'a4']) await create({ id });
  expect(await wait).toBe(3);
});

test.each(['/attempts?count=9&wait=1h', '/report?wait=1h'])('%s stops waiting when its caller leaves', async (path) => {
  const { simulation, controls, create, control } = await server(['hold']);
  void create({ id: 'held' });
  await controls.waitForAttempts(1, 50_000);
  const listeners = () => ['change', 'moved'].map((event) => simulation.events.listenerCount(event));
  const before = listeners();
  await control('GET', '/clock');
  expect((await control('GET', path, undefined, { timeoutMs: 100 })).ending).toBe('timeout');
  await expect.poll(listeners, { timeout: 20_000 }).toEqual(before);
});

test('a list that is sent in chunks is the same JSON', async () => {
  const { controls, create, control } = await server();
  for (const id of ['a', 'b', 'c']) await create({ id, fields: { note: '€'.repeat(40_000) } });
  const { headers, json } = await control('GET', '/attempts');
  expect(headers['transfer-encoding']).toBe('chunked');
  expect(json).toEqual({ ...controls.journal(), total: 3 });
});
