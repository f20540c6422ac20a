// A sound client, and each argument is a trait or a flaw: `node client.mjs key-only rows=3 new-key`.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const is = Object.fromEntries(process.argv.slice(2).map((word) => [...word.split('='), true].slice(0, 2)));
const timeout = () => (is['no-timeout'] ? undefined : AbortSignal.timeout(Number(is.timeout ?? 2000)));

function keyFor(key, attempt) {
  if (is['constant-key']) return 'the-key';
  if (is['new-key']) return randomUUID();
  return is['third-key'] && attempt >= 3 ? `${key}-again` : key;
}

function pauseMs(attempt, response) {
  const header = response?.headers.get('Retry-After');
  if (is.instant && attempt === 1 && !response) return 0;
  if (header && is.milliseconds) return Number(header);
  const askedMs = Number(header) * 1000 || (is['no-date'] ? 0 : Date.parse(header) - Date.now()) || 0;
  return Math.max(askedMs, Number(is.pause ?? 30));
}

async function enrich({ id, ...fields }, key = randomUUID()) {
  const payload = { ...fields, external_transaction_id: is['key-only'] ? undefined : id };
  const result = await post('', payload, (attempt) => keyFor(key, attempt), is.attempts);
  if (!result?.id || !is.refresh || (is.refresh === 'if-fresh' && result.isReplay)) return result;
  const refreshKey = randomUUID();
  const refreshKeyFor = () => (is['new-refresh-key'] ? randomUUID() : refreshKey);
  return post(`/${result.id}/refresh`, {}, refreshKeyFor, is['refresh-attempts']);
}

async function post(path, payload, keyAt, maxAttempts = 4) {
  const stream = new Blob([JSON.stringify(payload)]).stream();
  const firstSignal = timeout();
  for (let attempt = 1; attempt <= maxAttempts; attempt += 1) {
    let response;
    try {
      const text = JSON.stringify(is.timestamp ? { ...payload, sent_at: performance.now() } : payload);
      response = await fetch(`${process.env.NORYO_BASE_URL}/merchant/v1/enrichments${path}`, {
        method: 'POST',
        headers: { 'Idempotency-Key': keyAt(attempt) },
        // A spent stream is sent as nothing by some libraries, and makes fetch throw.
        body: is.stream ? stream : is.drained && attempt > 1 ? '' : text,
        duplex: 'half',
        signal: is['one-signal'] ? firstSignal : timeout(),
      });
      const answer = await response.text();
      const isReplay = response.headers.has('Noryo-Idempotency-Replayed');
      if (is['fears-replay'] && isReplay) return false;
      if (response.ok) return { ...JSON.parse(answer), isReplay };
      if (response.status < 500 && !is['retry-4xx']) return Boolean(is['skip-refused']);
    } catch (error) {
      console.error(`attempt ${attempt}: ${error.message}`);
      if (attempt >= is['wire-attempts']) return false;
    }
    if (attempt < maxAttempts) await sleep(pauseMs(attempt, response));
  }
  return false;
}

async function handle(row) {
  if (is.state && existsSync(is.state) && readFileSync(is.state, 'utf8').includes(`${row.id}\n`)) return true;
  const key = randomUUID();
  const results = await Promise.all(Array.from({ length: is.twins ? 2 : 1 }, () => enrich(row, key)));
  const gotResult = results.every(Boolean) || (is.outer && (await enrich(row)));
  if (is.state && gotResult) appendFileSync(is.state, `${row.id}\n`);
  return gotResult;
}

async function batch() {
  const rows = Array.from({ length: Number(is.rows ?? 1) }, (_, index) => ({
    id: `tx-${index}`,
    descriptor: is.identical ? 'SQ *BLUE BOTTLE' : `SHOP ${index}`,
    amount: '4.50',
  }));
  let isWhole = true;
  const work = async () => {
    while (rows.length > 0 && (isWhole || !is.restart)) if (!(await handle(rows.shift()))) isWhole = false;
  };
  await Promise.all(Array.from({ length: Number(is.lanes ?? 1) }, work));
  return isWhole;
}

const isDone = (await batch()) || (is.restart && (await batch()));
process.exit(isDone || is['exit-0'] ? 0 : 1);
