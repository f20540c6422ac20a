// Run by runners.test.ts, in Jest's node environment and in jsdom.
const { checkClient, connectSimulator, startSimulator } = require('noryo-sim');
const { create, post } = require('./calls.cjs');

// It only ends a test that is stuck.
jest.setTimeout(60_000);

let sim;
beforeEach(async () => {
  sim = await startSimulator();
});
afterEach(() => {
  jest.useRealTimers();
  return sim.close();
});

// First, while nothing has used the control API.
test('after resetModules, a misspelt fault is still bad input', async () => {
  jest.resetModules();
  expect(await post(`${sim.url}/_sim/faults`, '{"fault":"setled-500"}')).toBe(400);
});

test('a scenario is played and judged', async () => {
  const remote = await connectSimulator(sim.url);
  await remote.scenario('settled-500');
  expect([await create(sim), await create(sim)]).toEqual([500, 200]);
  expect((await remote.report()).units).toBe(1);
  expect(await post(`${sim.url}/nowhere`)).toBe(404);
});

test('a simulator can make its certificate', async () => {
  const secure = await startSimulator({ https: true });
  await secure.close();
  expect(secure.url).toMatch(/^https:/);
});

test('checkClient passes a function that retries, and fails one that does not', async () => {
  const options = { scenario: 'settled-500' };
  const trying = (attempts) => async (context) => {
    for (let left = attempts; left > 0; left -= 1) if ((await create(context)) === 200) return;
    throw new Error('no attempt succeeded');
  };
  expect((await checkClient(trying(2), options)).verdict).toBe('pass');
  await expect(checkClient(trying(1), options)).rejects.toThrow('never-retried');
});

test('under fake timers, a body over 1 MiB is refused and a delay passes', async () => {
  jest.useFakeTimers();
  expect(await create(sim, 'x'.repeat(2 ** 20 + 1))).toBe(413);
  await sim.inject('slow-engine', { delay: '20ms' });
  expect(await create(sim)).toBe(200);
});
