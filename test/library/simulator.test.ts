import { createServer } from 'node:http';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectSimulator, startSimulator } from '../../src/library/index.ts';
import { scratchFile } from '../support/cli.ts';
import { client, simulator } from '../support/simulator.ts';

async function connected() {
  const sim = await connectSimulator((await simulator()).url, { workspace: 'mine' });
  return { ...sim, ...client(sim) };
}

describe.each([
  ['startSimulator', simulator],
  ['connectSimulator', connected],
])('%s', (_name, open) => {
  test('scripts a billed 500 and then contention, and shows both sides of each attempt', async () => {
    const sim = await open();
    const billed = await sim.inject('settled-500');
    await sim.inject('contention', { retryAfter: '1s' });
    for (const key of ['k1', 'k1', 'k2']) await sim.create({ key });
    expect(await sim.attempts()).toMatchObject([
      { clientSaw: { status: 500 }, noryoDid: { outcome: 'settled' }, units: 1, faults: ['settled-500'] },
      { clientSaw: { status: 200, replayed: true }, units: 0, faults: [] },
      { clientSaw: { status: 503, retryAfterMs: 1000 }, noryoDid: { outcome: 'failed' } },
    ]);
    expect([await billed.fired(), (await sim.ledger()).units, (await sim.ledger({ key: 'k2' })).units]).toEqual([
      1, 1, 0,
    ]);
  });

  test("a rule's handle releases it and removes it, and still knows its count", async () => {
    const sim = await open();
    const hold = await sim.inject('hold', { times: 'always' });
    const first = sim.create({ key: 'k1' });
    await sim.waitForAttempts(1, { wait: '30s' });
    expect(await hold.release()).toBe(1);
    await first;
    const second = sim.create({ key: 'k2' });
    await sim.waitForAttempts(1, { key: 'k2', wait: '30s' });
    await hold.remove();
    await hold.remove();
    expect([(await second).status, await hold.fired(), await sim.faults()]).toEqual([200, 2, []]);
  });

  test('gives snapshots, which later events do not change', async () => {
    const sim = await open();
    await sim.inject('hold');
    const answer = sim.create({ key: 'k' });
    const [attempt] = await sim.waitForAttempts(1, { wait: '30s' });
    await sim.disarm();
    await answer;
    expect(attempt.state).toBe('held');
  });

  test('advances the clock, lists the store and resets', async () => {
    const sim = await open();
    await sim.create({ key: 'k', id: 'tx' });
    await sim.advanceClock('25 hours');
    expect([await sim.keys(), await sim.transactions()]).toMatchObject([[{ leftMs: 0 }], [{ transactionId: 'tx' }]]);
    await sim.reset();
    expect((await sim.ledger()).units).toBe(0);
  });

  test('arms a scenario by name, from a file or inline', async () => {
    const sim = await open();
    await sim.scenario('contention');
    await sim.scenario(scratchFile('mine.yaml', 'faults: ["hang:times=2"]\nsettings: { retryAfter: 9s }'));
    await sim.scenario({ faults: ['cut-body'] });
    expect(await sim.faults()).toMatchObject([
      { retryAfter: '3s' },
      { fault: 'hang', times: 2 },
      { fault: 'cut-body' },
    ]);
    expect((await sim.settings()).retryAfter).toBe('9s');
  });

  test('rejects bad input with its cause', async () => {
    const sim = await open();
    await expect(sim.inject('setled-500')).rejects.toThrow('Did you mean "settled-500"?');
    await expect(sim.inject('slow-engine', { dealy: '1s' })).rejects.toThrow('Did you mean "delay"?');
    await expect(sim.advanceClock(25)).rejects.toThrow('25 has no unit');
    await expect(sim.ledger({ transaction: 'x' })).rejects.toThrow('Did you mean "transactionId"?');
    await expect(sim.waitForAttempts(1, { wait: '1ms' })).rejects.toThrow('only 0 of 1 attempts');
    expect(() => sim.workspace('a b')).toThrow('is no workspace');
  });

  test("closing another workspace's handle leaves the simulator running", async () => {
    const sim = await open();
    await sim.workspace('other').close();
    expect((await sim.create({ key: 'k' })).status).toBe(200);
  });
});

describe('20 tests in parallel', async () => {
  const COUNT = 20;
  const shared = await startSimulator();
  afterAll(() => shared.close());

  test.each([
    ['each with its own simulator', () => simulator()],
    ['each with its own workspace', (index) => connectSimulator(shared.url, { workspace: `test-${index}` })],
  ])("%s do not see each other's faults, clock or bill", async (_how, open) => {
    async function story(index) {
      const sim = await open(index);
      const { create } = client(sim);
      if (index % 2) await sim.inject('settled-500');
      const { status } = await create({ key: 'k' });
      if (index % 3) await sim.advanceClock('25h');
      await create({ key: 'k' });
      return [status, (await sim.ledger()).units, (await sim.attempts()).length];
    }
    const indexes = [...Array(COUNT).keys()];
    expect(await Promise.all(indexes.map(story))).toEqual(
      indexes.map((index) => [index % 2 ? 500 : 200, index % 3 ? 2 : 1, 2]),
    );
  });
});

test("delays, bounds and the clock keep real time under vitest's fake timers", async () => {
  const realNow = Date.now();
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
  const sim = await simulator({ settings: { engineBound: '20ms' } });
  await sim.inject('slow-engine', { delay: '1h' });
  await sim.inject('slow-response', { delay: '20ms' });
  expect((await sim.create({ key: 'k' })).status).toBe(503);
  expect(Date.parse((await sim.create({ key: 'k' })).json.resolved_at)).toBeGreaterThanOrEqual(realNow);
  expect((await sim.attempts())[1].stepMs.delivery).toBeGreaterThanOrEqual(20);
  await expect(sim.waitForAttempts(3, { wait: '5ms' })).rejects.toThrow('only 2 of 3');
});

test("startSimulator's options win over its scenario's, and their rules come second", async () => {
  const scenario = { settings: { retryAfter: '5s', engineBound: '5s' }, faults: ['hang'] };
  const sim = await simulator({ scenario, settings: { retryAfter: '1s' }, faults: ['cut-body'] });
  expect(await sim.settings()).toMatchObject({ retryAfter: '1s', engineBound: '5s' });
  expect(await sim.faults()).toMatchObject([{ fault: 'hang' }, { fault: 'cut-body' }]);
});

test('startSimulator rejects an unknown option and a port in use', async () => {
  const { port } = new URL((await simulator()).url);
  await expect(startSimulator({ sead: 1 })).rejects.toThrow('Did you mean "seed"?');
  await expect(startSimulator({ port })).rejects.toThrow('the port is in use');
});

test('a closed simulator ends those who wait on it, and says that it is closed', async () => {
  const sim = await startSimulator();
  const waiting = sim.waitForAttempts(1, { wait: '1h' }).catch((error) => error.message);
  await sim[Symbol.asyncDispose]();
  await sim.close();
  expect(await waiting).toContain('when the simulator closed');
  await expect(sim.ledger()).rejects.toThrow('has been closed');
  await expect(connectSimulator(sim.url)).rejects.toThrow(`cannot reach a simulator at ${sim.url}`);
});

test('connectSimulator rejects what is no URL, or no simulator', async () => {
  const server = createServer((_request, response) => response.end('{}')).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await new Promise((resolve) => server.once('listening', resolve));
  await expect(connectSimulator(`127.0.0.1:${server.address().port}`)).rejects.toThrow('is not noryo-sim');
  await expect(connectSimulator('4820')).rejects.toThrow('is not a URL');
});
