import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, serve } from '../../support/cli.ts';

const KILLS = Number(process.env.DURABILITY_KILLS ?? 3);
const CLIENTS = 16;

/** Every other call has a key alone, so that no transaction id can make up for a lost key. */
const callNumbered = (number) => ({ key: `k${number}`, id: number % 2 ? `tx-${number}` : undefined });

async function inParallel(work) {
  await Promise.all(Array.from({ length: CLIENTS }, work));
}

test(`${KILLS} kills under load lose no answer and bill each key once`, { timeout: KILLS * 100_000 }, async () => {
  const args = ['--quiet', '--db', join(scratchFolder(), 'noryo.db')];
  /** By call: the body that it was answered, or null if the kill came first. */
  const bodies = [];

  async function loadAndKill({ create, child }, answersLeft) {
    await inParallel(async () => {
      for (let isAlive = true; isAlive; ) {
        const number = bodies.push(null) - 1;
        const { ending, status, body } = await create(callNumbered(number));
        isAlive = ending === 'answer';
        if (!isAlive) break;
        expect(status).toBe(200);
        bodies[number] = body;
        if (--answersLeft === 0) child.kill('SIGKILL');
      }
    });
    expect((await child).signal).toBe('SIGKILL');
  }

  async function retryFrom(next, { create, control, units }) {
    await inParallel(async () => {
      while (next < bodies.length) {
        const number = next++;
        const { status, body, replayed, json } = await create(callNumbered(number));
        // Deduplication would mean that the transaction was written without its key.
        expect([status, json.deduplicated]).toEqual([200, false]);
        if (bodies[number] !== null) expect([replayed, body]).toEqual([true, bodies[number]]);
        bodies[number] = body;
      }
    });
    expect(await units()).toBe(bodies.length);
    expect((await control('GET', '/transactions?limit=0')).json.total).toBe(bodies.length >> 1);
  }

  let server = await serve(args);
  for (let kill = 0; kill < KILLS; kill += 1) {
    const first = bodies.length;
    // An uneven count, so that kills fall at different distances from a checkpoint.
    await loadAndKill(server, 20 + ((kill * 137) % 300));
    server = await serve(args);
    await retryFrom(first, server);
  }
  await retryFrom(0, server);
  const { charges } = (await server.control('GET', `/ledger?limit=${bodies.length}`)).json;
  expect(new Set(charges.map(({ key }) => key)).size).toBe(bodies.length);
  if (process.env.DURABILITY_KILLS) console.log(`${KILLS} kills, ${bodies.length} calls`);
});

test.each(['SIGTERM', 'SIGKILL'])('a restart after %s keeps replays, bills, clocks and resets', async (signal) => {
  const args = ['--seed', '1', '--db', join(scratchFolder(), 'noryo.db')];
  const call = { key: `'";--`, id: 'a\0é🍩', fields: { descriptor: 'CAFÉ \ud83c\0 NOIR' } };
  const listings = ({ control }) =>
    Promise.all([
      control('GET', '/ledger?workspace=*').then(({ body }) => body),
      ...['default', 'other', 'gone'].map(
        async (name) => (await control('GET', `/clock?workspace=${name}`)).json.offsetMs,
      ),
    ]);

  const first = await serve(args);
  await first.control('POST', '/clock?workspace=*', { advance: '1s' });
  await first.control('POST', '/clock', { advance: '2s' });
  const { body, json } = await first.create(call);
  await first.create({ ...call, credential: 'sim_live_gone' });
  await first.control('POST', '/clock?workspace=gone', { advance: '4s' });
  await first.control('POST', '/reset?workspace=gone');
  const [ledger] = await listings(first);
  first.child.kill(signal);
  await first.child;

  const second = await serve(args);
  expect(await listings(second)).toEqual([ledger, 3000, 1000, 1000]);
  expect(await second.create(call)).toMatchObject({ replayed: true, body });
  expect((await second.create({ ...call, key: 'k2' })).json).toMatchObject({ id: json.id, deduplicated: true });
  const unrelated = (await second.create({ id: 'a' })).json;
  expect([unrelated.units, unrelated.id === json.id]).toEqual([1, false]);
});
