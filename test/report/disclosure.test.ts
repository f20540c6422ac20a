import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../src/check/check.ts';
import { selectTrials } from '../../src/check/trials/select.ts';
import { checkJson } from '../../src/report/check-json.ts';
import { checkJunit } from '../../src/report/check-junit.ts';
import { SILENCE } from '../../src/report/check-progress.ts';
import { markdownOf } from '../../src/report/markdown.ts';
import { htmlOf } from '../../src/report/page/page.ts';
import { recordOfCheck } from '../../src/report/run.ts';
import { reportFor } from '../../src/report/run-report.ts';
import { inProcess, optionsFor } from '../check/in-process.ts';
import { unpacked } from './support.ts';

const printing = (text, exitCode = 0) => inProcess(({ log }) => log(text, 'stdout') ?? exitCode);
/** Works in happy-path, and is the other afterwards. */
const thenBecomes = (first, later, starts = 0) => ({ start: (launch) => (starts++ ? later : first).start(launch) });
const rows = (merchant) => printing(JSON.stringify([{ descriptor: 'LIDL', merchant }]));

/** It pays twice after a 500, and shows the secret wherever it can. */
const leaky = (secret, bodyOf = JSON.stringify) =>
  inProcess(async ({ env, log, post }) => {
    log(`Error: cannot log in with ${secret}`);
    for (const key of ['a', 'b']) {
      const headers = { 'Idempotency-Key': key, 'User-Agent': secret, 'X-Request-Id': secret, 'X-Idem': secret };
      const body = bodyOf({ descriptor: 'LIDL', amount: '4.50', token: secret, card: { number: [secret] } });
      const { status } = await post(`${env.NORYO_BASE_URL}/merchant/v1/enrichments?k=${secret}`, { headers, body });
      if (status < 500) return 0;
    }
  });

const SET_UPS = {
  'a double bill': () => ({}),
  'a body that is no JSON': (secret) => ({ command: leaky(secret, () => `${secret} {`) }),
  'a wrong row': (secret) => ({ results: thenBecomes(rows('Lidl'), rows(secret)) }),
  'rows of something else': (secret) => ({ results: printing(`descriptor\n${secret}`) }),
  'results that cannot be read': (secret) => ({
    command: thenBecomes(
      leaky(secret),
      leaky(secret, () => '{"descriptor":"LIDL","external_transaction_id":"t"}'),
    ),
    results: thenBecomes(rows('Lidl'), printing(`{"a":${secret}}`)),
  }),
  'an assertion': (secret) => ({ assertions: [printing(secret, 1)] }),
  'a line that fails': (secret) => ({ before: thenBecomes(printing(''), printing(secret, 1)) }),
  'a service that is never ready': (secret) => ({
    service: inProcess(({ sleep }) => sleep(60_000)),
    ready: printing(secret, 1),
    timeLimitMs: 300,
  }),
};

function everyFormat(report) {
  const page = htmlOf(report);
  return [page + unpacked(page), markdownOf(report), checkJunit(report), JSON.stringify(checkJson(report))];
}

async function recordOf(options) {
  return recordOfCheck(await check(selectTrials([], ['settled-500'], []), optionsFor(options), SILENCE));
}

test.concurrent.each(Object.entries(SET_UPS))('after %s, no format has a planted value', async (_title, setUp) => {
  const property = fc.asyncProperty(fc.stringMatching(/^z[a-z0-9]{7}$/), async (secret) => {
    const record = await recordOf({ command: leaky(secret), env: { TOKEN: secret }, ...setUp(secret) });
    expect(everyFormat(reportFor('terminal', record)).join()).toContain(secret);
    for (const text of everyFormat(reportFor('anyone', record))) expect(text).not.toContain(secret);
  });
  await fc.assert(property, { seed: 1, numRuns: 3 });
});

test('--include-output adds the output and says so, and a body still shows only what is billed by', async () => {
  const texts = everyFormat(reportFor('anyone, with output', await recordOf({ command: leaky('hunter2') })));
  for (const text of texts) {
    expect(text).toMatch(/--include-output|"includesOutput":true/);
    expect(text).toContain('cannot log in with hunter2');
    expect(text.replaceAll('log in with hunter2', '')).not.toContain('hunter2');
  }
  expect(texts[1]).toContain('{"descriptor":"LIDL","amount":"4.50","token":"(left out)","card":"(left out)"}');
});
