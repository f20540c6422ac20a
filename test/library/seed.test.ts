import { expect, test } from 'vitest';
import { connectSimulator } from '../../src/library/index.ts';
import { matchers } from '../../src/library/matchers.ts';
import { client, simulator } from '../support/simulator.ts';

test('the seed of a run replays its chances', async () => {
  async function play(seed) {
    const sim = await simulator({ seed, faults: [{ fault: 'ambiguous-500', times: 'always' }] });
    for (let index = 0; index < 24; index += 1) await sim.create({ id: `tx-${index}` });
    return { seed: sim.seed, units: (await sim.attempts()).map(({ units }) => units) };
  }
  const first = await play(undefined);
  expect(await play(first.seed)).toEqual(first);
});

test("a handle's seed is its workspace's, through scenarios and resets", async () => {
  const { url } = await simulator({ seed: 3 });
  const sim = await connectSimulator(url, { workspace: 'a' });
  await sim.scenario({ seed: 4, faults: [] });
  expect([sim.seed, sim.workspace('b').seed]).toEqual([4, 3]);
  expect((await connectSimulator(url, { workspace: 'a' })).seed).toBe(4);
  await sim.reset();
  expect(sim.seed).toBe(3);
  await sim.workspace('*').scenario({ seed: 5, faults: [] });
  expect([sim.seed, sim.workspace('b').seed]).toEqual([5, 5]);
});

test('verify and every matcher show the seed in force, whoever set it', async () => {
  const server = await simulator();
  const sim = await connectSimulator(server.url);
  await server.control('POST', '/scenario', { seed: 42, faults: ['settled-500'] });
  await client(sim).create({ key: 'k' });
  await expect(sim.verify()).rejects.toThrow('seed 42.');
  const given = { toHaveFinding: 'billed-twice', toHaveBilled: 9, toHaveAttempts: 9, toHaveAnswered: [200] };
  for (const [name, matcher] of Object.entries(matchers)) {
    expect((await matcher(sim, given[name])).message(), name).toContain('seed 42.');
  }
});

test("the report as text is verify's message", async () => {
  const sim = await simulator({ faults: ['settled-500'] });
  await sim.create({ key: 'k' });
  const { headers, body } = await sim.control('GET', '/report?format=text');
  expect(headers['content-type']).toBe('text/plain; charset=utf-8');
  expect(body).toMatch(/verdict is fail.*500 internal_error +settled/s);
  await expect(sim.verify()).rejects.toHaveProperty('message', body.trimEnd());
  expect((await sim.control('GET', '/report?format=txt')).json.detail).toContain('"text"');
});
