import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FIELD_NAMES } from '../../src/noryo/wire/fields.ts';
import { inlineWire } from '../../src/simulator/scenario/load-wire.ts';
import { simulator } from '../support/simulator.ts';
import { check, textFrom, valueOrClearError } from './check.ts';

const PARTS = FIELD_NAMES.filter((name) => name !== 'merchant');
const nasty = textFrom(['"', '\\', '{id}', '{', '}', ',', '$&', '\n', '\ud83d', 'é']);
const braceless = nasty.map((text) => text.replace(/[{}]/g, ''));
const placeholder = (names) => fc.constantFrom(...names).map((name) => `{${name}}`);
const text = fc.array(fc.oneof(braceless, placeholder(PARTS)), { maxLength: 3 }).map((parts) => parts.join(''));
const { template } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    placeholder(FIELD_NAMES),
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('template'),
  ),
  template: fc.dictionary(braceless, tie('value'), { maxKeys: 4, noNullPrototype: true }),
}));
const merchant = fc.record(
  {
    name: nasty,
    category: fc.option(nasty),
    website: fc.option(nasty),
    intermediary: fc.constant(null),
    confidence: fc.constant(0.5),
  },
  { noNullPrototype: true },
);
const BILL = { deduplicated: false, deduplicated_by: null, billable: true, units: 1 };

/** The definition, on values and not on JSON text. */
function filled(sample, body) {
  const valueAt = (name) => name.split('.').reduce((value, part) => value?.[part], body) ?? null;
  if (Array.isArray(sample)) return sample.map((item) => filled(item, body));
  if (typeof sample === 'object' && sample)
    return Object.fromEntries(Object.entries(sample).map(([name, one]) => [name, filled(one, body)]));
  if (typeof sample !== 'string') return sample;
  const names = [...sample.matchAll(/\{(.*?)\}/g)].map(([, name]) => name);
  if (sample === `{${names[0]}}`) return valueAt(names[0]);
  return names.some((name) => valueAt(name) === null) ? null : sample.replace(/\{(.*?)\}/g, (_, name) => valueAt(name));
}

test('every answer is valid JSON, and is the template with its values filled in', () => {
  check(template, fc.option(merchant), fc.option(nasty), (result, found, transactionId) => {
    const body = {
      id: 'enr_1',
      revision: 3,
      external_transaction_id: transactionId,
      status: 'resolved',
      merchant: found,
      resolved_at: 'now',
      ...BILL,
    };
    const answer = inlineWire({ result }).answerFor({ body: JSON.stringify(body) }, 'create').body;
    const own = Object.entries(JSON.parse(answer)).filter(([name]) => !Object.hasOwn(BILL, name));
    expect(JSON.stringify(Object.fromEntries(own))).toBe(JSON.stringify(filled(result, body)));
  });
});

test('every replay is the same bytes, after a refresh too', async () => {
  for (const [result, name] of fc.sample(fc.tuple(template, nasty), { seed: 1, numRuns: 40 })) {
    const sim = await simulator({
      wire: { result, refresh: '/v1/{external_transaction_id}/again' },
      merchants: [{ match: '*', name: `M${name.toWellFormed()}` }],
    });
    const calls = [
      () => sim.create({ key: 'a', id: 'tx' }),
      () => sim.send('/v1/tx/again', { key: 'b' }),
      () => sim.create({ key: 'c', id: 'tx' }),
    ];
    const bodies = [];
    for (const call of [...calls, ...calls]) bodies.push(await call().then(({ status, body }) => `${status} ${body}`));
    expect(bodies.slice(3)).toEqual(bodies.slice(0, 3));
    expect(bodies.map((body) => body.slice(0, 5))).toEqual(Array(6).fill('200 {'));
    await sim.close();
  }
});

test('any text gives a refresh route and a template, or a clear error', () => {
  check(textFrom(['/', '{', '}', 'id', '_sim', 'merchant', '.name', ' ', ':', '"', 'v1']), (written) => {
    valueOrClearError(() => inlineWire({ refresh: written }));
    const wire = valueOrClearError(() => inlineWire({ result: { a: written } }));
    if (wire) expect(JSON.parse(wire.answerFor({ body: '{"id":"e"}' }, 'create').body)).toHaveProperty('a');
  });
});
