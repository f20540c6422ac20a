import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { checkClient } from '../../src/library/index.ts';

/** In the tries that are listed, it takes a refusal for a timeout, as a starved client does, and sends the call again. */
function clientThatMisses(tries) {
  let refusedRuns = 0;
  const post = (url) =>
    new Promise((resolve) =>
      request(
        `${url}/merchant/v1/enrichments`,
        { method: 'POST', agent: false, headers: { 'Idempotency-Key': 'k' } },
        (answer) => answer.resume().on('end', () => resolve(answer.statusCode)),
      ).end('{"descriptor":"LIDL","external_transaction_id":"a"}'),
    );
  return async ({ url }) => {
    if ((await post(url)) === 200) return;
    if (tries.includes(++refusedRuns)) await sleep(50).then(() => post(url));
    throw new Error('refused');
  };
}

const check = (tries) => checkClient(clientThatMisses(tries), { scenario: 'refusal', strict: true });

test('a client that may have timed out on an answer, in one try of three, passes with a note', async ({ expect }) => {
  const { verdict, trials } = await check([1]);
  expect([verdict, trials.at(-1).notes]).toEqual(['pass', [expect.stringContaining('seemed to ignore an answer')]]);
});

test.for([
  ['in every try', [1, 2, 3]],
  ['in two tries of three', [1, 3]],
])('a client that does so %s fails', async ([, tries], { expect }) => {
  await expect(check(tries)).rejects.toThrow(/retried-refusal/);
});
