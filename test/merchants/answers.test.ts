import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connectSimulator } from '../../src/library/index.ts';
import { PatternIndex } from '../../src/noryo/engine/pattern-index.ts';
import { check } from '../properties/check.ts';
import { scratchFile, scratchFolder, serve } from '../support/cli.ts';
import { client, simulator } from '../support/simulator.ts';

const ACME = {
  match: '*ACME*',
  name: 'Acme Hardware',
  category: 'diy',
  refreshes: [{ status: 'not_found' }, { status: 'partial', category: null }, { name: 'Acme Group' }],
};
const buy = async (sim, descriptor, id = descriptor) => (await sim.create({ id, fields: { descriptor } })).json;
const nameFor = async (sim, descriptor) => (await buy(sim, descriptor)).merchant.name;

test('the first entry that matches answers, and the catalogue answers the rest', async () => {
  const sim = await simulator({
    merchants: [{ match: 'acme  fuel', name: 'Acme Fuel' }, ACME, { match: 'ACME', name: 'No' }],
  });
  expect(await nameFor(sim, ' Acme Fuel')).toBe('Acme Fuel');
  expect(await nameFor(sim, 'LIDL 12')).toBe('Lidl');
  expect((await buy(sim, 'acme')).merchant).toEqual({
    name: 'Acme Hardware',
    category: 'diy',
    website: null,
    intermediary: null,
    confidence: 0.97,
  });
});

test('refreshes come in turn, through replays, failures and a restart, and the last repeats', async () => {
  const options = { merchants: [ACME], db: join(scratchFolder(), 'noryo.db') };
  let sim = await simulator(options);
  const { id } = await buy(sim, 'ACME 1');
  const refresh = async (key, enrichmentId = id) => {
    const { status, revision, merchant } = (await sim.refresh(enrichmentId, { key })).json;
    return [status, revision, merchant?.name, merchant?.category];
  };
  expect(await refresh('a')).toEqual(['not_found', 1, undefined, undefined]);
  expect(await refresh('a')).toEqual(['not_found', 1, undefined, undefined]);
  await sim.inject('unsettled-500');
  await refresh('b');
  expect(await refresh('b')).toEqual(['partial', 1, 'Acme Hardware', null]);

  await sim.close();
  sim = await simulator(options);
  expect(await refresh('c')).toEqual(['refresh_recalculated', 2, 'Acme Group', 'diy']);
  expect(await refresh('d')).toEqual(['refresh_recalculated', 3, 'Acme Group', 'diy']);
  expect(await buy(sim, 'ACME 1')).toMatchObject({ deduplicated: true, merchant: { name: 'Acme Group' } });
  expect((await refresh('e', (await buy(sim, 'ACME 2')).id))[0]).toBe('not_found');
});

test("a scenario's merchants, in a file beside it, answer in one workspace until it is reset", async () => {
  const scenario = scratchFile('mine.yaml', 'merchants: shops.csv');
  writeFileSync(join(dirname(scenario), 'shops.csv'), 'match,name\nACME 1,Own');
  const sim = await simulator({ merchants: [ACME] });
  await (await connectSimulator(sim.url)).scenario(scenario);
  expect([await nameFor(sim, 'ACME 1'), await nameFor(sim, 'ACME 2')]).toEqual(['Own', 'Acme Hardware']);
  expect(await nameFor(client(sim.workspace('other')), 'ACME 1')).toBe('Acme Hardware');
  await sim.reset();
  expect(await nameFor(sim, 'ACME 1')).toBe('Acme Hardware');
});

test('the control API reads no merchants file', async () => {
  const merchants = scratchFile('shops.csv', 'match,name\n*,Own');
  const { status, json } = await (await simulator()).control('POST', '/scenario', { merchants });
  expect([status, json.detail]).toEqual([400, expect.stringContaining('reads no files')]);
});

test("--merchants comes before the scenario's", async () => {
  const scenario = scratchFile('mine.yaml', 'merchants: [{ match: "*", name: Scenario }]');
  const server = await serve(['--scenario', scenario, '--merchants', scratchFile('m.csv', 'match,name\nA,Flag')]);
  expect([await nameFor(server, 'A'), await nameFor(server, 'B')]).toEqual(['Flag', 'Scenario']);
});

test('the index finds the pattern that trying each in turn would', () => {
  const made = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 5 });
  check(fc.array(made('a', 'b', 'abababab', '*')), made('a', 'b', 'abababab'), (patterns, text) => {
    const first = patterns.findIndex((pattern) => new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text));
    expect(new PatternIndex(patterns).firstFit(text)).toBe(first);
  });
});
