import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, test } from 'vitest';
import { coffee, enrich } from '../../examples/testing/enrich.cjs';
import { checkClient } from '../../src/library/index.ts';

/** The exercise's client, with one of its flaws or none. It ignores its signal. */
const clientWith =
  (flaw?) =>
  async ({ url }) => {
    const key = randomUUID();
    for (let attempt = 1; ; attempt += 1) {
      const response = await fetch(`${url}/merchant/v1/enrichments`, {
        method: 'POST',
        headers: { 'Idempotency-Key': flaw === 'new-key' ? randomUUID() : key },
        body: JSON.stringify(coffee),
        signal: flaw === 'no-timeout' ? undefined : AbortSignal.timeout(1500),
      }).catch(() => null);
      if (response?.ok) return response.json();
      if (attempt === 4) throw new Error('no attempt succeeded');
      await sleep((flaw !== 'no-wait' && 1000 * response?.headers.get('Retry-After')) || 100);
    }
  };

describe.concurrent('checkClient', () => {
  test('passes the example client on basic and network', async ({ expect }) => {
    const { verdict, trials } = await checkClient((context) => enrich(context, coffee), { strict: true });
    expect(verdict).toBe('pass');
    expect(trials.map(({ name }) => name)).toEqual(expect.arrayContaining(['reimport', 'hang', 'long-wait']));
  });

  test.for([
    ['new-key', 'settled-500', 'key-changed'],
    ['no-wait', 'contention', 'retry-after-ignored'],
    ['no-timeout', 'hang', 'no-timeout'],
  ])('fails %s in %s, and passes its twin', async ([flaw, scenario, mistake], { expect }) => {
    // Only the time limit shows that there is no timeout. The others need none, and a busy machine may make them slow.
    const options = flaw === 'no-timeout' ? { scenario, timeLimit: '8s' } : { scenario };
    const twin = checkClient(clientWith(), options);
    await expect(checkClient(clientWith(flaw), options)).rejects.toThrow(
      new RegExp(`✗ ${mistake}  error.*rerun +\\{ scenario: "${scenario}" \\}`, 's'),
    );
    expect((await twin).verdict).toBe('pass');
  });

  test.for([
    ['throws at once', () => JSON.parse('{'), /never\s+called\s+the\s+simulator.*SyntaxError/s],
    ['never settles', () => new Promise(() => {}), /reached\s+the\s+time\s+limit/],
  ])('says so of a function that %s, and closes its simulator', async ([, work, message], { expect }) => {
    let origin = '';
    const client = ({ url }) => {
      origin = url;
      return work();
    };
    await expect(checkClient(client, { timeLimit: '300ms' })).rejects.toThrow(message);
    await expect(fetch(origin)).rejects.toThrow();
  });

  const sendOnce = ({ url }, descriptor = 'LIDL') =>
    fetch(`${url}/merchant/v1/enrichments`, {
      method: 'POST',
      headers: { 'Idempotency-Key': 'k' },
      body: JSON.stringify({ descriptor, external_transaction_id: descriptor }),
    });
  test.for([
    [
      'throws at a 500',
      async (context) => (await sendOnce(context)).ok || Promise.reject(new Error('no')),
      {},
      /✗ retried properly/,
    ],
    ['resolves at a 500', sendOnce, {}, /The function resolved with 1 row undone/],
    ['resolves in an outage', sendOnce, { scenario: 'outage' }, /── the function resolved/],
    ['never calls', () => {}, {}, /real, billed API\. The function resolved .* return its promise, call the `url`/],
    ['does not trust us', sendOnce, { https: true }, /trust the `ca`/],
    ['shows no row', sendOnce, { results: () => [] }, /`results`: it gave no row/],
  ])('advises a function that %s without naming flags', async ([, client, options, advice], { expect }) => {
    const { message } = await checkClient(client, { scenario: 'settled-500', ...options }).catch((error) => error);
    expect(message.replace(/\s+/g, ' ')).toMatch(advice);
    expect(message.replace(/\n +output .*?\n +rerun/s, '')).not.toMatch(/--[a-z]|NORYO_|\bcommand\b/);
  });

  test("leaves the user's own words as they are", async ({ expect }) => {
    const client = (context) => sendOnce(context, 'command --jobs');
    await expect(checkClient(client, { scenario: 'settled-500' })).rejects.toThrow(/undone:\s+"command\s+--jobs"/);
  });

  test('judges the stored rows, which before clears', async ({ expect }) => {
    const run = (isCareless) => {
      const rows = [];
      const client = async (context) => {
        const { id, deduplicated } = await enrich(context, coffee);
        if (isCareless || !deduplicated) rows.push({ transactionId: 'tx-1', id: deduplicated ? 'enr_other' : id });
      };
      return checkClient(client, { scenario: 'reimport', before: () => rows.splice(0), results: () => rows });
    };
    await expect(run(true)).rejects.toThrow(/✗ result-/);
    expect((await run(false)).verdict).toBe('pass');
  });

  test.for([
    [{ suite: 'recovery' }, 'needs a process'],
    [{ scenario: 'conflicts' }, 'has no faults'],
    [{ scenario: 'setled-500' }, /^`scenario`: unknown scenario/],
    [{ scenario: 'slow-response' }, /is a fault, not a scenario/],
    [{ allow: 'key-change' }, /^`allow`: unknown mistake/],
    [{ timelimt: '1s' }, 'timeLimit'],
    [{ results: 'rows.sh' }, 'must be a function'],
  ])('refuses %j', ([options, message], { expect }) => expect(checkClient(() => {}, options)).rejects.toThrow(message));
});
