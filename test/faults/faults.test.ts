import { describe, expect, test } from 'vitest';
import { simulator } from '../support/simulator.ts';

const BOTH = { key: 'k', id: 'tx' };

/** Sends one create into the rule. Gives the answer, the journal's entry, and what the same call gets afterwards. */
async function meet(rule, { settings, seed = 1, call = BOTH } = {}) {
  const sim = await simulator({ faults: [rule], settings, seed });
  const answer = await sim.create(call);
  const [attempt] = await sim.waitForAttempts(1);
  const stored = [await sim.units(), (await sim.keys()).length, (await sim.transactions()).length];
  const retry = await sim.create(call);
  expect(attempt.faults).toEqual([rule.fault ?? rule]);
  expect(await sim.units()).toBe(1);
  return { answer, attempt, stored, retry };
}

const UNSETTLED = { stored: [0, 0, 0], retry: { status: 200, replayed: false, json: { deduplicated: false } } };
const SETTLED = { stored: [1, 1, 1], retry: { status: 200, replayed: true } };
const DEAD = { ending: 'dead-connection', status: null };

describe('at arrival', () => {
  test('slow-request waits, then proceeds', async () => {
    const met = await meet({ fault: 'slow-request', delay: '40ms' });
    expect(met).toMatchObject({ ...SETTLED, answer: { status: 200 } });
    expect(met.attempt.stepMs.arrival).toBeGreaterThanOrEqual(40);
  });

  test('drop-request resets the connection, and nothing is processed', async () => {
    expect(await meet('drop-request')).toMatchObject({
      ...UNSETTLED,
      answer: { ...DEAD, error: { syscall: 'read', code: 'ECONNRESET' } },
      attempt: { clientSaw: { outcome: 'reset' }, noryoDid: { outcome: 'dropped' } },
    });
  });

  test('drop-request with close=clean ends the connection in good order', async () => {
    expect(await meet({ fault: 'drop-request', close: 'clean' })).toMatchObject({
      answer: { ...DEAD, error: { message: 'socket hang up' } },
      attempt: { clientSaw: { outcome: 'closed' } },
    });
  });
});

describe('at the engine', () => {
  test('D15: engine-error gives 503. Nothing is billed or memorised, and the id is not claimed', async () => {
    const met = await meet('engine-error');
    expect(met).toMatchObject({ ...UNSETTLED, answer: { status: 503, json: { code: 'engine_error' } } });
    expect(met.answer.headers).not.toHaveProperty('retry-after');
  });

  test('slow-engine settles after its delay', async () => {
    const met = await meet({ fault: 'slow-engine', delay: '40ms' }, { settings: { engineBound: '40ms' } });
    expect(met).toMatchObject(SETTLED);
    expect(met.attempt.stepMs.engine).toBeGreaterThanOrEqual(40);
  });

  test('D15: slow-engine past engineBound gives 503 engine_error, at the bound', async () => {
    const met = await meet({ fault: 'slow-engine', delay: '1h' }, { settings: { engineBound: '40ms' } });
    expect(met).toMatchObject({ ...UNSETTLED, answer: { json: { code: 'engine_error' } } });
    expect(met.attempt.stepMs.engine).toBeGreaterThanOrEqual(40);
  });

  test.each([
    ['engine-partial', { status: 'partial', merchant: { name: 'Blue Bottle Coffee', category: null } }],
    ['engine-not-found', { status: 'not_found', merchant: null }],
  ])('%s gives that result, which is billed', async (fault, json) => {
    expect(await meet(fault)).toMatchObject({ ...SETTLED, answer: { status: 200, json } });
  });

  test.each([
    [{}, BOTH, 409, 'transaction_id_conflict'],
    [{ code: 'result_content_expired' }, BOTH, 410, 'result_content_expired'],
    [{}, { key: 'k' }, 400, 'invalid_request'],
  ])('refusal %j of %j gives %i %s', async (options, call, status, code) => {
    const met = await meet({ fault: 'refusal', ...options }, { call });
    expect(met).toMatchObject({
      ...UNSETTLED,
      answer: { status, json: { code } },
      attempt: { noryoDid: { outcome: 'refused' } },
    });
  });
});

describe('at settlement', () => {
  test('D17, A15: contention gives 503 busy at once, with a Retry-After of 2 seconds', async () => {
    expect(await meet('contention')).toMatchObject({
      ...UNSETTLED,
      answer: { status: 503, headers: { 'retry-after': '2' }, json: { code: 'busy' } },
    });
  });

  test('A15: Retry-After is whole seconds, rounded up, and the journal has the wait that was advertised', async () => {
    expect(await meet('contention', { settings: { retryAfter: '2100ms' } })).toMatchObject({
      answer: { headers: { 'retry-after': '3' } },
      attempt: { clientSaw: { retryAfterMs: 3000 } },
    });
  });

  test('contention can give Retry-After as a date, which is never early', async () => {
    const before = Date.now();
    const { answer, attempt } = await meet({ fault: 'contention', retryAfter: '1h', retryAfterAs: 'date' });
    const date = Date.parse(answer.headers['retry-after']);
    expect(answer.headers['retry-after']).toMatch(/^\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT$/);
    expect(date).toBeGreaterThanOrEqual(before + 3_600_000);
    expect(date - attempt.clientSaw.retryAfterMs).toSatisfy((sentAt) => sentAt >= before && sentAt <= Date.now());
  });

  test('contention with a delay waits, then settles', async () => {
    const met = await meet({ fault: 'contention', delay: '40ms' });
    expect(met).toMatchObject(SETTLED);
    expect(met.attempt.stepMs.settlement).toBeGreaterThanOrEqual(40);
  });

  test('D17: contention past contentionBound gives 503 busy, at the bound', async () => {
    const met = await meet(
      { fault: 'contention', delay: '1h', retryAfter: '7s' },
      { settings: { contentionBound: '40ms' } },
    );
    expect(met).toMatchObject({ ...UNSETTLED, answer: { status: 503, headers: { 'retry-after': '7' } } });
    expect(met.attempt.stepMs.settlement).toBeGreaterThanOrEqual(40);
  });

  test('slow-settlement settles after its delay', async () => {
    const met = await meet({ fault: 'slow-settlement', delay: '40ms', settled: false });
    expect(met).toMatchObject({ ...SETTLED, answer: { status: 200 } });
    expect(met.attempt.stepMs.settlement).toBeGreaterThanOrEqual(40);
  });

  test.each([
    [true, SETTLED],
    [false, UNSETTLED],
  ])(
    'D18: slow-settlement past settlementBound gives 500, with everything written or nothing: settled=%s',
    async (settled, state) => {
      const met = await meet(
        { fault: 'slow-settlement', delay: '1h', settled },
        { settings: { settlementBound: '40ms' } },
      );
      expect(met).toMatchObject({ ...state, answer: { status: 500, json: { code: 'internal_error' } } });
    },
  );

  test('D18: settled-500 and unsettled-500 look alike on the wire, and only the journal knows', async () => {
    const [settled, unsettled] = [await meet('settled-500'), await meet('unsettled-500')];
    expect(settled).toMatchObject({ ...SETTLED, attempt: { units: 1, noryoDid: { outcome: 'settled' } } });
    expect(unsettled).toMatchObject({ ...UNSETTLED, attempt: { units: 0, noryoDid: { outcome: 'failed' } } });
    const onTheWire = ({ answer }) =>
      JSON.stringify([answer.status, { ...answer.headers, date: '' }, answer.body]).replace(/req_\w+/g, '');
    expect(onTheWire(settled)).toBe(onTheWire(unsettled));
    expect(settled.answer.status).toBe(500);
  });

  test.each([[{ fault: 'ambiguous-500' }], [{ fault: 'slow-settlement', delay: '1h' }]])(
    'under %j the seed decides whether the attempt is settled',
    async (rule) => {
      const bills = [];
      for (let seed = 0; seed < 10; seed += 1)
        bills.push((await meet(rule, { seed, settings: { settlementBound: '1ms' } })).stored.join());
      expect(new Set(bills)).toEqual(new Set(['0,0,0', '1,1,1']));
    },
  );
});

describe('at delivery', () => {
  test('slow-response settles first, and answers late', async () => {
    const met = await meet({ fault: 'slow-response', delay: '40ms' });
    expect(met).toMatchObject({ ...SETTLED, answer: { status: 200 } });
    expect(met.attempt.stepMs.delivery).toBeGreaterThanOrEqual(40);
  });

  test.each([
    ['reset', { syscall: 'read' }],
    ['clean', { message: 'socket hang up' }],
  ])('drop-response settles, then ends the connection: close=%s', async (close, error) => {
    expect(await meet({ fault: 'drop-response', close })).toMatchObject({ ...SETTLED, answer: { ...DEAD, error } });
  });

  test('cut-body sends the headers and half the body, then ends the connection', async () => {
    const met = await meet('cut-body');
    expect(met).toMatchObject({ ...SETTLED, answer: { ending: 'dead-connection', status: 200 } });
    expect(met.answer.body).toBe(met.retry.body.slice(0, met.retry.body.length >> 1));
    expect(met.attempt.clientSaw).toMatchObject({ outcome: 'closed', status: 200, body: met.answer.body });
  });

  test('cut-body can end in a reset', async () => {
    expect(await meet({ fault: 'cut-body', close: 'reset' })).toMatchObject({
      answer: { ending: 'dead-connection' },
      attempt: { clientSaw: { outcome: 'reset', status: 200 } },
    });
  });

  test("gateway-error settles, and a proxy's HTML 502 arrives with nothing of Noryo's", async () => {
    const met = await meet('gateway-error');
    expect(met).toMatchObject({ ...SETTLED, answer: { status: 502, headers: { 'content-type': 'text/html' } } });
    expect(met.answer.headers).not.toHaveProperty('noryo-request-id');
  });

  test.each([
    ['hang', null],
    ['stall-body', 200],
  ])('%s settles, then stays silent until the client gives up', async (fault, status) => {
    const sim = await simulator({ faults: [fault] });
    const client = new AbortController();
    const request = {
      method: 'POST',
      headers: { 'Idempotency-Key': 'k' },
      body: '{"descriptor":"X"}',
      signal: client.signal,
    };
    const text = fetch(`${sim.url}/merchant/v1/enrichments`, request).then((response) => response.text());
    expect(await sim.waitForAttempts(1, { wait: '30s' })).toMatchObject([{ state: 'hung', clientSaw: null, units: 1 }]);
    client.abort();
    await expect(text).rejects.toThrow('aborted');
    await expect
      .poll(() => sim.attempts(), { timeout: 30_000 })
      .toMatchObject([{ state: 'finished', clientSaw: { outcome: 'gave-up', status } }]);
  });

  test('an attempt has finished once its client leaves, however late its answer was to be', async () => {
    const sim = await simulator({ faults: [{ fault: 'slow-response', delay: '30d' }] });
    const client = new AbortController();
    const request = {
      method: 'POST',
      headers: { 'Idempotency-Key': 'k' },
      body: '{"descriptor":"X"}',
      signal: client.signal,
    };
    const failed = fetch(`${sim.url}/merchant/v1/enrichments`, request).catch((error) => error.name);
    await expect
      .poll(() => sim.attempts(), { timeout: 30_000 })
      .toMatchObject([{ state: 'running', step: 'delivery' }]);
    client.abort();
    expect(await failed).toBe('AbortError');
    expect(await sim.waitForAttempts(1, { wait: '30s' })).toMatchObject([{ state: 'finished' }]);
  });
});

test.each([
  ['engine', 0],
  ['settlement', 0],
  ['delivery', 1],
])('hold parks an attempt at %s, where no bound ends it', async (at, units) => {
  const sim = await simulator({ settings: { engineBound: '0ms', contentionBound: '0ms', settlementBound: '0ms' } });
  const hold = await sim.inject('hold', { at });
  const answer = sim.create(BOTH);
  expect(await sim.waitForAttempts(1, { wait: '30s' })).toMatchObject([{ state: 'held', step: at }]);
  expect(await sim.units()).toBe(units);
  expect([await hold.release(), await hold.release()]).toEqual([1, 0]);
  expect((await answer).status).toBe(200);
});
