import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CREATE, simulator } from '../support/simulator.ts';

const BOTH = { key: 'k1', id: 'tx-1' };
const OTHER = { key: 'k2', id: 'tx-2' };
const TEA = { descriptor: 'TEA ROOM' };

/** A client that makes these calls in turn. Text in their place advances the clock. */
const calls =
  (...steps) =>
  async (sim) => {
    for (const step of steps) await (typeof step === 'string' ? sim.advanceClock(step) : sim.create(step));
  };
const refreshes =
  (...keys) =>
  async (sim) => {
    const { json } = await sim.create(BOTH);
    for (const key of keys) await sim.refresh(json.id, { key });
  };
const onRefresh = (fault) => ({ fault, match: { route: 'refresh' } });

async function reportOf(faults, client) {
  const sim = await simulator({ faults });
  await client(sim);
  return sim.report();
}

// Each row: a title, the faults, the client and, if it is flawed, what its finding says.
const CASES = {
  'no-identifier': {
    flawed: [
      ['a create with neither', [], calls({}, {}), { message: /2 attempts/, rule: { id: 'D1', basis: 'documented' } }],
      ['a refresh with no key', [], refreshes(undefined), { rule: { id: 'D13' } }],
    ],
    near: [['an id alone', [], calls({ id: 'tx-1' })]],
  },
  'billed-twice': {
    flawed: [
      ['keys alone', ['drop-response:times=2'], calls({ key: 'a' }, { key: 'b' }, { key: 'c' }), { units: 2 }],
      ['a refresh', [onRefresh('settled-500')], refreshes('r1', 'r2'), { units: 1 }],
    ],
    near: [['the same key', ['settled-500'], calls({ key: 'a' }, { key: 'a' })]],
  },
  'key-changed': {
    flawed: [
      [
        'the same id',
        ['settled-500'],
        calls(BOTH, { ...BOTH, key: 'k2' }),
        { units: 0, message: /another key after 500/ },
      ],
      ['the key left off', ['cut-body'], calls(BOTH, { id: 'tx-1' }), { message: /no key after a cut body/ }],
      ['a new id too', ['unsettled-500'], calls(BOTH, OTHER), { units: 0, message: /new identifiers/ }],
      ['a refresh', [onRefresh('unsettled-500')], refreshes('r1', 'r2'), { units: 0 }],
    ],
    near: [
      ['a new key a day later', ['settled-500'], calls(BOTH, '24h', { ...BOTH, key: 'k2' })],
      ['a new key after a result', [], calls(BOTH, { ...BOTH, key: 'k2' })],
      ['a new key after an invalid one', [], calls({ ...BOTH, key: 'k 1' }, { ...BOTH, key: 'k2' })],
      ['twins that each keep their own key', ['engine-error'], calls(BOTH, { ...BOTH, key: 'k2' }, BOTH)],
      ['a second coffee while the first backs off', ['settled-500'], calls({ key: 'a' }, { key: 'b' }, { key: 'a' })],
      ['two refreshes', [onRefresh('settled-500')], refreshes('r1', 'r1', 'r2')],
    ],
  },
  'body-changed': {
    flawed: [
      [
        'a timestamp',
        ['settled-500'],
        calls(...[1, 2, 3].map((at) => ({ ...BOTH, fields: { at } }))),
        { units: 1, message: /change in "at"/ },
      ],
      ['an empty body', ['engine-error'], calls(BOTH, { key: 'k1', body: '' }), { message: /no body/ }],
      ['an empty object', ['engine-error'], calls(BOTH, { key: 'k1', body: {} }), { message: /"descriptor".*1 more/ }],
      ['a new id', ['engine-error'], calls(BOTH, { ...BOTH, id: 'tx-2' }), { message: /"external_transaction_id"/ }],
    ],
    near: [
      [
        'members in another order',
        ['settled-500'],
        calls({ key: 'k', body: '{"descriptor":"A","n":1}' }, { key: 'k', body: '{ "n": 1.0, "descriptor": "A" }' }),
      ],
      ['a body put right after a 400', [], calls({ ...BOTH, fields: { descriptor: ' ' } }, BOTH)],
    ],
  },
  'key-reused': {
    flawed: [
      [
        'one key for all rows',
        [],
        calls(...[...'abcdefgh'].map((descriptor) => ({ key: 'k', fields: { descriptor } }))),
        { message: /7 attempts/ },
      ],
      ['another row after a 500', ['settled-500'], calls(BOTH, { key: 'k1', id: 'tx-2', fields: TEA }), {}],
      ["a refresh under its create's key", [], refreshes('k1'), {}],
    ],
    near: [
      ['an expired key', [], calls(BOTH, '24h', { key: 'k1', id: 'tx-2', fields: TEA })],
      ['the other environment', [], calls(BOTH, { ...BOTH, fields: TEA, credential: 'sim_live_default' })],
    ],
  },
  'retry-after-ignored': {
    flawed: [
      ['seconds', ['contention:retryAfter=1h'], calls(BOTH, BOTH), { message: /told to wait 1h/ }],
      [
        'a date',
        ['contention:retryAfter=1h,retryAfterAs=date'],
        calls(BOTH, BOTH),
        { severity: 'warning', rule: { basis: 'assumed' } },
      ],
    ],
    near: [
      [
        'a wait in full',
        ['contention:retryAfter=1s'],
        (sim) =>
          sim
            .create(BOTH)
            .then(() => sleep(1000))
            .then(() => sim.create(BOTH)),
      ],
      [
        'a Retry-After that never got through',
        ['contention:retryAfter=1h', 'drop-response:times=always'],
        calls(BOTH, BOTH),
      ],
      ['other work in the meantime', ['contention:retryAfter=1h'], calls(BOTH, { ...OTHER, fields: TEA }, '1d', BOTH)],
    ],
  },
  'retried-refusal': {
    flawed: [
      [
        'a 409',
        ['refusal:times=always'],
        calls(BOTH, BOTH),
        { severity: 'warning', message: /409 transaction_id_conflict/ },
      ],
    ],
    near: [
      ['a reimport', ['refusal:times=always'], calls(BOTH, '21d', BOTH)],
      ['a 409 that a proxy hid', ['refusal:times=always', 'gateway-error'], calls(BOTH, BOTH)],
      ['a credential put right', [], calls({ ...BOTH, credential: 'sim_oops' }, BOTH)],
    ],
  },
  'retry-storm': {
    // So many that a busy machine cannot space out every run of five.
    flawed: [['no pause', ['engine-error:times=199'], calls(...Array(200).fill(BOTH)), {}]],
    near: [
      ['four instant retries', ['engine-error:times=4'], calls(...Array(5).fill(BOTH))],
      ['instant retries that were asked for', ['rate-limit:retryAfter=0s,times=19'], calls(...Array(20).fill(BOTH))],
      ['many replays', [], calls(...Array(20).fill(BOTH))],
    ],
  },
  'never-retried': {
    flawed: [
      ['a billed 500', ['settled-500'], calls(BOTH), { units: 1, message: /It was billed/, rule: { id: 'D21' } }],
      [
        'a dead connection',
        ['drop-request'],
        calls(BOTH, { ...OTHER, fields: TEA }),
        { units: 0, rule: { id: 'A17' } },
      ],
      [
        'a retry in the wrong environment',
        ['engine-error'],
        calls(BOTH, { ...BOTH, credential: 'sim_live_default' }),
        {},
      ],
    ],
    near: [
      ['a refusal', ['refusal'], calls(BOTH)],
      ['a retry by id alone', ['settled-500'], calls({ id: 'tx-1' }, { id: 'tx-1' })],
      ['what may be its retry, days later', ['engine-error'], calls({ key: 'a' }, '2d', { key: 'b' })],
    ],
  },
  'possible-duplicate': {
    flawed: [['an outer loop', ['drop-response:times=2'], calls(BOTH, BOTH, OTHER), { severity: 'warning', units: 1 }]],
    near: [
      ['two coffees', ['drop-response'], calls(BOTH, BOTH, OTHER)],
      ['a first that was never billed', ['engine-error:times=2'], calls(BOTH, BOTH, OTHER)],
    ],
  },
  abandoned: {
    flawed: [
      ['two attempts', ['drop-response:times=2'], calls(BOTH, BOTH), { severity: 'warning', message: /It was billed/ }],
    ],
    near: [['a lost replay of a result that it has', ['drop-response:skip=1'], calls(BOTH, BOTH)]],
  },
  'one-identifier': {
    flawed: [['once for a report', [], calls({ key: 'a' }, { key: 'b' }, { id: 'tx-1' }), { severity: 'warning' }]],
    near: [['a refresh, which has only a key', [], refreshes('r1')]],
  },
};

const asMatchers = (expected) =>
  Object.fromEntries(
    Object.entries(expected).map(([field, value]) => [
      field,
      value instanceof RegExp ? expect.stringMatching(value) : value,
    ]),
  );

describe.each(Object.entries(CASES))('%s', (mistake, { flawed, near }) => {
  test.each(flawed)('is earned once, and with no other error, by %s', async (_title, faults, client, expected) => {
    const { findings, verdict } = await reportOf(faults, client);
    const relevant = findings.filter((finding) => finding.mistake === mistake || finding.severity === 'error');
    expect(relevant).toMatchObject([{ mistake, ...asMatchers(expected) }]);
    expect(verdict).toBe(expected.severity === 'warning' ? 'pass' : 'fail');
  });

  test.each(near)('is not earned by %s', async (_title, faults, client) => {
    const { findings, verdict } = await reportOf(faults, client);
    expect(findings.map((finding) => finding.mistake)).not.toContain(mistake);
    expect(verdict).toBe('pass');
  });
});

test('workspaces that use the same identifiers are judged apart', async () => {
  const sim = await simulator();
  await sim.inject('refusal');
  await sim.create(BOTH);
  await sim.create({ ...BOTH, credential: 'sim_test_other' });
  expect(await sim.workspace('*').report()).toMatchObject({ verdict: 'pass', attemptCount: 2, findings: [] });
});

test('a twin that was in flight when the refusal was written is no retry of it', async () => {
  const sim = await simulator();
  const hold = await sim.inject('hold');
  await sim.inject('refusal', { times: 'always' });
  const first = sim.create(BOTH);
  await sim.waitForAttempts(1);
  const second = sim.create(BOTH);
  await sim.waitForAttempts(2);
  await hold.release();
  expect((await Promise.all([first, second])).map(({ status }) => status)).toEqual([409, 409]);
  await sim.verify({ strict: true });
});

test("a client's text stays on one printable line in a message", async () => {
  const sim = await simulator({ faults: ['engine-error'] });
  const body = { descriptor: 'A', external_transaction_id: 'a\n\x1b[2J' };
  await sim.send(CREATE, { key: 'k', body });
  await sim.send(CREATE, { key: 'k', body: { ...body, '\x07': 1 } });
  expect((await sim.report()).findings[0].message).toMatch(/"a\\n\\x1b\[2J".*"\\x07"/);
});
