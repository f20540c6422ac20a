// A sound queue worker, with a file for each record. Each trait is a variation or a flaw.
// As a service it `polls`, `answers` when done, or `accepts` with a 202. With `ask`, it is the command that asks one.
import { randomUUID } from 'node:crypto';
import {
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const DESCRIPTORS = ['LIDL 0421', 'UBER *TRIP', 'PAYPAL *SPOTIFY', 'CB MONOPRIX'];

const OURS = { read: (body) => body, refreshPath: ({ id }) => `enrichments/${id}/refresh` };
/** For the wires of the same names in test/fixtures/wires. */
const SHAPES = {
  nested: {
    read: ({ data, meta }) => ({
      id: data.enrichment_id,
      status: data.outcome,
      merchant: data.counterparty,
      revision: meta.version,
    }),
  },
  'by-transaction': { refreshPath: (_result, { id }) => `transactions/${encodeURIComponent(id)}/refresh` },
};

export async function main(is, io) {
  const shape = { ...OURS, ...SHAPES[is.shape] };
  const { env, log, post, sleep } = io;
  const path = (name) => join(env.NORYO_SIM_STATE_DIR, name);
  const read = (name) => (existsSync(path(name)) ? JSON.parse(readFileSync(path(name), 'utf8')) : undefined);
  /** Atomic. With `linkSync` as `place`, it keeps what is there already, and says whether it wrote. */
  function write(name, value, place = renameSync) {
    const draft = path(`.${randomUUID()}`);
    writeFileSync(draft, JSON.stringify(value));
    try {
      return place(draft, path(name)) ?? true;
    } catch {
      return false;
    }
  }
  const jobs = Array.from({ length: Number(is.rows ?? 3) }, (_, index) => ({
    id: `tx-${index}`,
    descriptor: DESCRIPTORS[index % DESCRIPTORS.length],
  }));
  if (is['next-day'] && env.NORYO_SIM_RUN === '2') jobs.push({ id: 'tx-new', descriptor: 'TEA ROOM' });
  const origin = `http://127.0.0.1:${env.NORYO_SIM_SERVICE_PORT}`;

  if (is.results) {
    const rows = readdirSync(env.NORYO_SIM_STATE_DIR).filter((name) => name.startsWith('row-'));
    log(JSON.stringify(rows.map(read)), 'stdout');
    return 0;
  }
  const queued = () => jobs.filter(({ id }) => !read(`done-${id}`) && !read(`dead-${id}`));
  if (is.pending) {
    log(String(queued().length), 'stdout');
    return 0;
  }
  if (is.recover) {
    const held = readdirSync(env.NORYO_SIM_STATE_DIR).filter((name) => /^(lease-|dead-tx)/.test(name));
    for (const name of held) rmSync(path(name), { force: true });
    return 0;
  }
  if (is.ask || is.ready) {
    const { status } = await post(`${origin}/${is.ask ? 'work' : 'ready'}`, {}).catch(() => ({}));
    return status < 300 ? 0 : 1;
  }

  function keyFor(name, how = 'derived') {
    if (how === 'stored') write(`key-${name}`, randomUUID(), linkSync);
    return {
      derived: name,
      stored: read(`key-${name}`),
      memory: randomUUID(),
      replica: `${name}-${env.NORYO_SIM_REPLICA}`,
      redrive: `${name}-${read('dead-letters') ?? 0}`,
    }[how];
  }

  let isBreakerOpen = false;
  /** The result, null when the attempts run out, or false for a refusal. */
  async function call(route, key, fields) {
    const body = JSON.stringify({
      ...fields,
      ...(is.timestamp && route === 'enrichments' && { sent_at: randomUUID() }),
    });
    for (let attempt = 1; !isBreakerOpen; attempt += 1) {
      const request = {
        headers: { 'Idempotency-Key': is['new-key'] ? randomUUID() : key },
        body,
        timeoutMs: 2000,
        isCareless: is['splits-characters'],
      };
      const { status, text, headers } = await post(`${env.NORYO_BASE_URL}/merchant/v1/${route}`, request).catch(
        () => ({}),
      );
      const isReplay = headers && 'noryo-idempotency-replayed' in headers;
      if (status < 300 && text.startsWith('{')) return { ...shape.read(JSON.parse(text)), isReplay, attempt };
      if (status >= 400 && status < 500 && status !== 429 && (status !== 401 || is['drops-at-401'])) return false;
      if (is['trusts-second'] && attempt === 2 && status === 429) return { attempt };
      if (is['trusts-third'] && attempt === 3 && status === 429) return { attempt };
      if (attempt === 3 && status === Number(is['drops-at-third'])) return false;
      if (is['waits-out-429'] && status === 429) {
        await sleep(1000 * headers['retry-after']);
        continue;
      }
      const askedMs = headers?.['retry-after'] * 1000 || Date.parse(headers?.['retry-after']) - Date.now() || 0;
      if (attempt >= (is.once ? 1 : 3)) {
        isBreakerOpen = Boolean(is.breaker);
        break;
      }
      await sleep(Math.max(askedMs, is.hammers ? 25 : (is.pause ?? 40) * attempt));
    }
    return null;
  }

  function store({ id: transactionId, descriptor }, { id, merchant, revision }) {
    const name = is.appends ? `row-${randomUUID()}` : `row-${transactionId}`;
    const isOlder = revision <= (read(name)?.revision ?? 0);
    if (!isOlder || is['replays-over'] || is['stores-empty'] || is['stores-partial'])
      write(name, { transactionId, descriptor, id, merchant, revision });
  }

  const create = ({ id, descriptor }) =>
    call('enrichments', keyFor(id, is.key), { descriptor, external_transaction_id: is['key-only'] ? undefined : id });

  async function work(job) {
    if (is['acks-first']) write(`done-${job.id}`, true);
    if (is['counts-crashes']) write(`tries-${job.id}`, (read(`tries-${job.id}`) ?? 0) + 1);
    if (read(`tries-${job.id}`) > Number(is['counts-crashes'])) return true;
    if (is['acks-soon']) void sleep(400).then(() => write(`done-${job.id}`, true));
    let result = await create(job);
    if (result?.status === 'partial' && is['resends-partial']) result = await create({ ...job, id: `${job.id}-again` });
    if (result?.status === 'partial' && is['refreshes-partial'])
      result = await call(shape.refreshPath(result, job), `retry-${job.id}`, {});
    if (result === null && is.placeholder) store(job, { merchant: { name: 'Unknown' }, revision: 1 });
    if (result === null && is.fallback) result = {};
    if (!result) return result === false || Boolean(is['drops-job']);
    if (!(is['skips-deduplicated'] && result.deduplicated) && !(is['skips-replays'] && result.isReplay))
      store(job, result);
    if (is.requeues && result.attempt > 1) void sleep(600).then(() => create({ ...job, id: randomUUID() }));
    if (is.reconciles && result.revision > 1) return true;
    if (!is.refresh || read(`refreshed-${job.id}`)) return true;
    const fresh = await call(shape.refreshPath(result, job), keyFor(`refresh-${job.id}`, is['refresh-key']), {});
    for (let again = 1; fresh?.status === 'partial' && again <= is['refreshes-again']; again += 1)
      await call(shape.refreshPath(result, job), `again-${again}-${job.id}`, {});
    const isKept = is['stores-partial']
      ? fresh?.merchant
      : fresh?.status === 'refresh_recalculated' || is['stores-empty'];
    if (fresh && isKept && !is['ignores-refresh']) store(job, fresh);
    if (fresh === false && is.shape) throw new Error('the refresh was refused');
    if (fresh === null) write('dead-letters', (read('dead-letters') ?? 0) + 1);
    if (fresh) write(`refreshed-${job.id}`, true);
    return fresh !== null;
  }

  /** A lease that its holder renews, and that runs out when it dies. Returns the function that gives it up, or null. */
  function claim(name) {
    const age = Date.now() - (statSync(path(name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
    if (age > Number(is['lease-ms'] ?? 700) && !is['lock-file']) rmSync(path(name), { force: true });
    if (!write(name, true, linkSync)) return null;
    const timer = setInterval(() => existsSync(path(name)) && utimesSync(path(name), new Date(), new Date()), 50);
    io.onDeath(() => clearInterval(timer));
    return () => {
      clearInterval(timer);
      rmSync(path(name), { force: true });
    };
  }

  /** One pass over the queue. Resolves with whether it is empty. */
  async function drain() {
    if (is['by-arrival']) {
      const [due, answers] = [queued(), []];
      await Promise.all(
        due.map(async (job, index) =>
          answers.push(await sleep(is.staggered ? 60 * (due.length - index) : 0).then(() => create(job))),
        ),
      );
      for (const [index, answer] of answers.entries()) if (answer) store(due[index], answer);
      return answers.every(Boolean);
    }
    if (is.chunked) {
      const [due, answers] = [queued(), []];
      for (const job of due) answers.push(await create(job));
      const isWhole = answers.every(Boolean);
      if (isWhole) for (const [index, answer] of answers.entries()) store(due[index], answer);
      if (isWhole || (is['drops-chunk'] && !answers.includes(null)))
        for (const { id } of due) write(`done-${id}`, true);
      return isWhole || (queued().length === 0 && Boolean(is['exit-0']));
    }
    let hasSucceeded = false;
    for (const job of queued()) {
      const release = is.lease ? claim(`lease-${job.id}`) : () => {};
      if (!release) continue;
      const isDone = read(`done-${job.id}`) || (await work(job));
      if (isDone && !is['acks-last']) write(`done-${job.id}`, true);
      if (!isDone && is.buries) write(`dead-${job.id}`, true);
      release();
      if (!isDone && is['goes-on']) continue;
      if (!isDone) return false;
      hasSucceeded = true;
    }
    if (is['files-batch'] && hasSucceeded) for (const { id } of jobs) write(`done-${id}`, true);
    if (is['acks-last']) for (const { id } of jobs) write(`done-${id}`, true);
    return queued().length === 0;
  }

  const release = is.lock || is['lock-file'] ? claim('lock') : () => {};
  if (!release) {
    log('another copy is running');
    return Number(is['bows-out-with'] ?? 75);
  }
  if (!(is.polls || is.answers || is.accepts)) {
    const isEmpty = await drain();
    release();
    return isEmpty || is['exit-0'] ? 0 : 1;
  }

  let isAsked = is.polls;
  const server = createServer(async ({ url }, response) => {
    if (url === '/work' && is.accepts) isAsked = is['queue-in-memory'] || write('asked', true);
    response.writeHead(url === '/work' && is.answers && !(await drain()) ? 503 : is.accepts ? 202 : 200).end();
  }).listen(env.NORYO_SIM_SERVICE_PORT, '127.0.0.1');
  io.onDeath(() => server.close().closeAllConnections());
  for (;;) {
    if ((isAsked || read('asked')) && !(await drain()) && is.crashes) return 9;
    await sleep(is.hammers ? 25 : 150);
  }
}
