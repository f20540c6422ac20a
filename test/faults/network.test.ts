import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { gotResult } from '../../src/judge/what-client-knew.ts';
import { connectSimulator, startSimulator } from '../../src/library/index.ts';
import { parseRule } from '../../src/simulator/faults/parse-rule.ts';
import { parseLimit, Quota } from '../../src/simulator/faults/quota.ts';
import { describeClientSaw } from '../../src/simulator/journal/describe.ts';
import { simulator } from '../support/simulator.ts';

const portOf = ({ url }) => Number(new URL(url).port);

test('rate-limit is a 429 that processes nothing', async () => {
  const sim = await simulator({ faults: ['rate-limit:retryAfter=3s'] });
  const refused = await sim.create({ key: 'k' });
  expect(refused).toMatchObject({ status: 429, json: { code: 'rate_limited' }, headers: { 'retry-after': '3' } });
  expect(await sim.attempts()).toMatchObject([{ units: 0, effects: [{ effect: 'refused' }] }]);
  expect(await sim.create({ key: 'k' })).toMatchObject({ status: 200, replayed: false });
});

test('a burst is served up to the quota, and only that is billed', async () => {
  const sim = await simulator({ faults: ['rate-limit:limit=5/h'] });
  const answers = await Promise.all(Array.from({ length: 8 }, (_, index) => sim.create({ key: `k${index}` })));
  const waits = answers.filter(({ status }) => status === 429).map(({ headers }) => Number(headers['retry-after']));
  expect(waits.map((seconds) => Math.ceil(seconds / 60))).toEqual([60, 60, 60]);
  expect(await sim.units()).toBe(5);
  expect(await sim.faults()).toMatchObject([{ limit: '5/h', fired: 3, left: null }]);
});

test('a quota has room again exactly when it said, and does not count what it turned away', () => {
  const quota = new Quota(parseLimit('2/s'));
  expect([0, 400, 500, 999, 1000, 1001, 1400].map((ms) => quota.admit(ms))).toEqual([0, 0, 500, 1, 0, 399, 0]);
});

test('a quota that was never exceeded leaves no doubt', async () => {
  const sim = await simulator({ faults: ['rate-limit:limit=5 per second'] });
  await sim.create({ key: 'k', id: 'tx' });
  expect(await sim.report()).toMatchObject({ verdict: 'pass', unfired: [] });
});

test.each([
  [200, true, 1],
  [503, false, 0],
  [504, true, 1],
])("a gateway's %i page is no result; processed=%s bills %i", async (status, processed, units) => {
  const sim = await simulator({ faults: [{ fault: 'gateway-error', status, processed }] });
  expect(await sim.create({ key: 'k' })).toMatchObject({ status, body: expect.stringMatching(/^<html>/) });
  const [attempt] = await sim.attempts();
  expect(attempt).toMatchObject({ units, effects: [{ effect: 'damaged' }] });
  expect([describeClientSaw(attempt), gotResult(attempt)]).toEqual([`${status} from a proxy`, false]);
});

test('a rule with "for" hits every attempt while it lasts', async () => {
  const sim = await simulator({ faults: ['engine-error:for=1h'] });
  for (const key of ['a', 'b', 'c']) expect((await sim.create({ key })).status).toBe(503);
  const [rule] = await sim.faults();
  expect([rule.times, rule.for, rule.fired, rule.left]).toEqual([undefined, '1h', 3, null]);
});

test('its time starts with its first hit, and then it is spent', async () => {
  const sim = await simulator({ faults: ['slow-request:delay=30ms,times=always', 'engine-error:for=10ms'] });
  expect((await sim.create({ key: 'a' })).status).toBe(503);
  await expect.poll(async () => (await sim.faults())[1].left).toBe(0);
  expect((await sim.create({ key: 'a' })).status).toBe(200);
});

test.each([
  ['hang:for=3s,times=2', 'Keep "for" or "times"'],
  ['hang:for=3s,times=always', 'Keep "for" or "times"'],
  ['hang:for=soon', 'is not a duration'],
  ['hang:for=0s', 'lasts no time'],
  ['rate-limit:limit=5', 'is not a limit'],
  ['rate-limit:limit=0/s', 'is not a limit'],
  ['rate-limit:limit=5/fortnight', 'is not a limit'],
  ['rate-limit:limit=5/s,times=2', 'Keep "limit" or "times"'],
  ['gateway-error:status=404', 'one of 502, 503, 504, 200'],
  ['refuse-connections:times=2', 'as soon as it is armed'],
  ['stall-connection:match.key=k', 'before there is a request'],
])('%s is refused', (rule, message) => {
  expect(() => parseRule(rule)).toThrow(message);
});

test('a closed port opens again by itself', async () => {
  const sim = await simulator({ faults: ['refuse-connections:for=50ms'] });
  await expect.poll(async () => (await sim.create({ key: 'k' })).status).toBe(200);
  expect(await sim.faults()).toMatchObject([{ fired: 1, left: 0 }]);
});

test('the call that closes the port is still answered', async () => {
  const sim = await simulator();
  expect((await sim.control('POST', '/faults', { fault: 'refuse-connections', for: '1h' })).status).toBe(201);
  expect((await sim.create({ key: 'k' })).error.code).toBe('ECONNREFUSED');
});

test('the control port stays open, and a reset through it opens the other', async () => {
  const sim = await simulator({ controlPort: 0 });
  const remote = await connectSimulator(sim.controlUrl);
  expect(remote.url).toBe(sim.url);
  await remote.inject('stall-connection', { times: 'always' });
  await remote.inject('refuse-connections', { for: '1h' });
  expect((await sim.create({ key: 'k' })).error.code).toBe('ECONNREFUSED');
  await remote.reset();
  expect((await sim.create({ key: 'k' })).status).toBe(200);
});

test('a closed port is kept from other simulators until its own is closed', async () => {
  const sim = await simulator({ faults: ['refuse-connections:for=1h'] });
  await expect(startSimulator({ port: portOf(sim) })).rejects.toThrow('closed it only for a while');
  await sim.close();
  expect((await simulator({ port: portOf(sim) })).url).toBe(sim.url);
});

test.runIf(process.platform === 'linux')('a closed port stays bound, so the system gives it to nobody', async () => {
  const sim = await simulator({ faults: ['refuse-connections:for=1h'] });
  const address = `0100007F:${portOf(sim).toString(16).toUpperCase().padStart(4, '0')}`;
  const isHeld = () => readFileSync('/proc/net/tcp', 'utf8').includes(`${address} ${address} 01`);
  await expect.poll(isHeld).toBe(true);
  expect((await sim.create({ key: 'k' })).ending).toBe('dead-connection');
  await sim.disarm();
  expect([(await sim.create({ key: 'k' })).status, isHeld()]).toEqual([200, false]);
});

test('a port that was taken meanwhile is reported, and opened once it is free', async () => {
  const sim = await simulator({ faults: ['refuse-connections:for=1h'] });
  const squatter = createServer().listen(portOf(sim), '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  await expect(sim.disarm()).rejects.toThrow(`port ${portOf(sim)} was taken`);
  await expect(sim.report()).rejects.toThrow('was taken');
  squatter.close();
  await expect.poll(async () => (await sim.create({ key: 'k' })).status, { timeout: 5000 }).toBe(200);
});

test('connectSimulator needs no trust set up on loopback', async () => {
  const sim = await simulator({ https: true });
  const remote = await connectSimulator(sim.url);
  expect([remote.url, await remote.faults()]).toEqual([sim.url, []]);
});
