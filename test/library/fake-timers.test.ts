import { afterEach, describe, expect, test, vi } from 'vitest';
import { COFFEE, CREATE, simulator } from '../support/simulator.ts';

afterEach(() => vi.useRealTimers());

// On Node 26, fetch waits for setImmediate to use a connection again.
const fakeTimers = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const mistakesOf = async (sim) => (await sim.report()).findings.map(({ mistake }) => mistake);
const EARLY = ['retry-after-ignored'];

test.each([
  [30_000, []],
  [20_000, EARLY],
  [0, EARLY],
])('told to wait 30 s, a client whose fake timers move %i ms earns %j', async (ms, mistakes) => {
  vi.useFakeTimers();
  const sim = await simulator();
  await sim.inject('contention', { retryAfter: '30s' });
  const send = () => sim.create({ key: 'k', id: 'a' });
  // Time that passes before the failure is no pause.
  vi.advanceTimersByTime(60_000);
  await send();
  vi.advanceTimersByTime(ms);
  await send();
  expect(await mistakesOf(sim)).toEqual(mistakes);
});

const SENDERS = {
  'node:http': (sim, id) => sim.create({ key: id, id }),
  async fetch(sim, id, signal) {
    const body = JSON.stringify({ ...COFFEE, external_transaction_id: id });
    await (await fetch(sim.url + CREATE, { method: 'POST', headers: { 'Idempotency-Key': id }, body, signal })).text();
  },
};

describe.each(Object.entries(SENDERS))('a client that uses %s, told to wait 30 s,', (_name, send) => {
  const PAUSES = [
    [30_000, []],
    [15_000, EARLY],
    [100, EARLY],
  ];
  async function toldToWait() {
    fakeTimers();
    const sim = await simulator();
    await sim.inject('contention', { retryAfter: '30s' });
    return sim;
  }

  test.each(PAUSES)('and that sleeps %i ms within one jump of a minute, earns %j', async (ms, mistakes) => {
    const sim = await toldToWait();
    await send(sim, 'a');
    const retried = sleep(ms).then(() => send(sim, 'a'));
    await vi.advanceTimersByTimeAsync(60_000);
    await retried;
    expect(await mistakesOf(sim)).toEqual(mistakes);
  });

  test.each(PAUSES)('and that sleeps %i ms while the timers race on, earns %j', async (ms, mistakes) => {
    const sim = await toldToWait();
    let isDone = false;
    const work = (async () => {
      await send(sim, 'a');
      await sleep(ms);
      await send(sim, 'a');
      isDone = true;
    })();
    while (!isDone) await vi.advanceTimersByTimeAsync(10_000);
    await work;
    expect(await mistakesOf(sim)).toEqual(mistakes);
  });

  test('has waited, though another of its calls went out early in the jump', async () => {
    const sim = await toldToWait();
    await send(sim, 'a');
    const calls = [sleep(30_000).then(() => send(sim, 'a')), sleep(100).then(() => send(sim, 'b'))];
    await vi.advanceTimersByTimeAsync(30_000);
    await Promise.all(calls);
    expect(await mistakesOf(sim)).toEqual([]);
  });
});

test('a timeout and the pause after it keep their lengths within one jump', async () => {
  fakeTimers();
  const sim = await simulator({ faults: ['hang'] });
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), 600_000);
  const work = SENDERS.fetch(sim, 'a', timeout.signal).catch(() => sleep(120_000).then(() => SENDERS.fetch(sim, 'a')));
  await sim.waitForAttempts(1);
  await vi.advanceTimersByTimeAsync(3_600_000);
  await work;
  expect(await mistakesOf(sim)).toEqual([]);
  const [hung, retry] = await sim.attempts();
  const minutes = [hung.clientSaw.afterMs, retry.arrivedMs - hung.arrivedMs].map((ms) => Math.round(ms / 60_000));
  expect(minutes).toEqual([10, 12]);
});
