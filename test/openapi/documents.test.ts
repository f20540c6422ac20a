import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { controlDocument } from '../../src/server/openapi/control-document.ts';
import { merchantDocument } from '../../src/server/openapi/merchant-document.ts';
import { ROOT } from '../support/cli.ts';
import { conformanceTo } from '../support/openapi.ts';
import { CREATE, simulator } from '../support/simulator.ts';

const MERCHANT = merchantDocument('');
const conforms = conformanceTo(MERCHANT);

test.each([
  [401, [], { credential: 'sim_bad' }],
  [413, [], { body: 'x'.repeat(2 ** 20 + 1) }],
])('a %i, which the model test does not reach, is as described', async (status, faults, call) => {
  const answer = await (await simulator({ faults })).create({ key: 'k', ...call });
  expect(answer.status).toBe(status);
  conforms('POST', CREATE, answer);
});

test('the check fails an answer that is not as described', async () => {
  const answer = await (await simulator()).create({ key: 'k' });
  const changed = (fields) => ({ ...answer, body: JSON.stringify({ ...answer.json, ...fields }) });
  for (const wrong of [changed({ extra: 1 }), changed({ units: undefined }), { ...answer, status: 201 }]) {
    expect(() => conforms('POST', CREATE, wrong)).toThrow(CREATE);
  }
});

test('every field is marked as documented or assumed, by a rule that docs/fidelity.md has', () => {
  const { CreateRequest, Enrichment } = MERCHANT.components.schemas;
  const fields = [CreateRequest, Enrichment].flatMap(({ properties }) => Object.values(properties));
  expect(fields.filter((field) => !field['x-assumed'] && !field['x-documented'])).toEqual([]);
  const fidelity = readFileSync(join(ROOT, 'docs/fidelity.md'), 'utf8');
  const rules = new Set(JSON.stringify(MERCHANT).match(/\b[AD]\d+\b/g));
  expect([...rules].filter((rule) => !fidelity.includes(`| ${rule} |`))).toEqual([]);
});

test('every control route answers as described', async () => {
  const document = controlDocument();
  const controlConforms = conformanceTo(document);
  const sim = await simulator({ faults: ['settled-500', 'hang:match.key=never,probability=0.5'] });
  for (const key of ['a', 'b']) await sim.create({ key });
  await sim.create({ id: 'tx' });
  await sim.send('/wrong');
  const { id } = await sim.inject('hold');
  const bodies = {
    inject: { fault: 'slow-engine' },
    armScenario: { name: 'bad-day' },
    changeSettings: {},
    advanceClock: { advance: '1h' },
  };
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => ({ method: method.toUpperCase(), path, operationId })),
  );
  // Those that remove things go last, so that every list has something in it.
  const lateness = ({ operationId }) => ['disarm', 'disarmAll', 'reset'].indexOf(operationId);
  for (const { method, path, operationId } of operations.toSorted((one, other) => lateness(one) - lateness(other))) {
    const answer = await sim.control(method, path.replace('{id}', id), bodies[operationId]);
    expect(answer.status, operationId).toBeLessThan(300);
    controlConforms(method, path, answer);
  }
  for (const [method, path, query] of [
    ['GET', '/report', '?format=text'],
    ['GET', '/attempts', '?count=1&wait=0s'],
    ['GET', '/ledger', '?nope=1'],
    ['DELETE', '/faults/{id}', ''],
  ]) {
    controlConforms(method, path, await sim.control(method, path.replace('{id}', id) + query));
  }
});
