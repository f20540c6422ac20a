// A sound batch client. Each of its traits is a variation or a flaw, such as `key-only rows=3 new-key`.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export async function main(is, { env, log, post: send, sleep }) {
  const timeoutMs = is['no-timeout'] ? undefined : Number(is.timeout ?? 2000);
  const state = is.state === true ? join(env.NORYO_SIM_STATE_DIR, 'done') : is.state;
  let retries = 0;

  function keyFor(key, attempt, wasRefused) {
    if (is['constant-key']) return 'the-key';
    if (is['new-key'] || (is.rotate && wasRefused)) return randomUUID();
    return is['third-key'] && attempt >= 3 ? `${key}-again` : key;
  }

  function pauseMs(attempt, response) {
    const header = response?.headers['retry-after'];
    if (is.instant && attempt === 1 && !response) return 0;
    if (header && is.milliseconds) return Number(header);
    const askedMs = Number(header) * 1000 || (is['no-date'] ? 0 : Date.parse(header) - Date.now()) || 0;
    const backoffMs = Number(is.pause ?? 30) * (is.jitter ? 1 + Math.random() * 2 : 1);
    return Math.max(Math.min(askedMs, Number(is.cap ?? Infinity)), backoffMs);
  }

  async function enrich({ id, ...fields }, key = randomUUID()) {
    const payload = { ...fields, external_transaction_id: is['key-only'] ? undefined : id };
    const result = await post('', payload, (...attempt) => keyFor(key, ...attempt), is.attempts);
    if (!result?.id || !is.refresh || (is.refresh === 'if-fresh' && result.isReplay)) return result;
    const refreshKey = randomUUID();
    const refreshKeyFor = (_, wasRefused) =>
      is['new-refresh-key'] || (is.rotate && wasRefused) ? randomUUID() : refreshKey;
    return post(`/${result.id}/refresh`, {}, refreshKeyFor, is['refresh-attempts']);
  }

  async function post(path, payload, keyAt, maxAttempts = 4) {
    const deadline = Date.now() + timeoutMs;
    let wasRefused = false;
    for (let attempt = 1; attempt <= maxAttempts; attempt += 1) {
      let response;
      try {
        if (is['one-signal'] && Date.now() >= deadline) throw new Error('timed out already');
        if (is.stream && attempt > 1) throw new Error('the body was read already');
        const text = JSON.stringify(is.timestamp ? { ...payload, sent_at: performance.now() } : payload);
        response = await send(`${env.NORYO_BASE_URL}/merchant/v1/enrichments${path}`, {
          headers: { 'Idempotency-Key': keyAt(attempt, wasRefused) },
          body: is.drained && attempt > 1 ? '' : text,
          timeoutMs,
        });
        const { status, headers } = response;
        const isReplay = 'noryo-idempotency-replayed' in headers;
        if (is['fears-replay'] && isReplay) return false;
        if (status === 200 && is['any-200'] && !response.text.startsWith('{')) return {};
        if (status === 200) return { ...JSON.parse(response.text), isReplay, attempt };
        if (is['gives-up-at-long-wait'] && headers['retry-after'] > 120) return false;
        wasRefused = status < 500 && (status !== 429 || is['final-429']);
        if (wasRefused && !is['retry-4xx']) return Boolean(is['skip-refused']);
      } catch (error) {
        log(`attempt ${attempt}: ${error.message}`);
        if (is['swallows-refused'] && error.code === 'ECONNREFUSED') return true;
        if (attempt >= is['wire-attempts']) return false;
      }
      if (is['shared-count'] && ++retries >= maxAttempts) return false;
      if (attempt < maxAttempts) await sleep(pauseMs(attempt, response));
    }
    return false;
  }

  async function handle(row) {
    if (state && existsSync(state) && readFileSync(state, 'utf8').includes(`${row.id}\n`)) return true;
    const key = randomUUID();
    const results = await Promise.all(Array.from({ length: is.twins ? 2 : 1 }, () => enrich(row, key)));
    const result = (results.every(Boolean) && results[0]) || (is.outer && (await enrich(row)));
    if (state && result) appendFileSync(state, `${row.id}\n`);
    return result;
  }

  async function batch() {
    const run = is.dated && randomUUID();
    const rows = Array.from({ length: Number(is.rows ?? 1) }, (_, index) => ({
      id: is['id-from-fields'] ? 'same-fields' : `${run || 'tx'}-${index}`,
      descriptor: is.identical ? 'SQ *BLUE BOTTLE' : `SHOP ${index}`,
      amount: '4.50',
      date: run,
    }));
    let isWhole = true;
    const work = async () => {
      while (rows.length > 0 && (isWhole || !(is.restart || is.stops))) {
        const result = await handle(rows.shift());
        if (!result) isWhole = false;
        if (is['stray-break'] && result.attempt > 1) break;
      }
    };
    await Promise.all(Array.from({ length: Number(is.lanes ?? 1) }, work));
    return isWhole;
  }

  const isDone = (await batch()) || (is.restart && (await batch()));
  if (is['pays-twice']) await batch();
  return isDone || is['exit-0'] ? 0 : 1;
}
