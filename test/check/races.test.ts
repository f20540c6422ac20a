import { expect, test } from 'vitest';
import { checked, inProcess } from './in-process.ts';

const create = ({ env, post }, id, descriptor) =>
  post(`${env.NORYO_BASE_URL}/merchant/v1/enrichments`, {
    headers: { 'Idempotency-Key': id },
    body: JSON.stringify({ descriptor, external_transaction_id: id }),
  });

test.concurrent('a service has until the limit to redo a job whose answer came just before the kill', async () => {
  const trials = new Map();
  const stateOf = ({ env }) => {
    if (!trials.has(env.NORYO_SIM_STATE_DIR)) trials.set(env.NORYO_SIM_STATE_DIR, { starts: 0, rows: [] });
    return trials.get(env.NORYO_SIM_STATE_DIR);
  };
  const service = inProcess(async (io) => {
    const state = stateOf(io);
    const work = async (id) => ({ ...JSON.parse((await create(io, id, id)).text), transactionId: id });
    if (++state.starts === 1) state.rows.push(await work('a'), await work('b'));
    else {
      state.rows.push(await work('b'));
      await io.sleep(2000);
      state.rows.push(await work('a'));
    }
    await io.sleep(60_000);
  });
  const results = inProcess((io) => io.log(JSON.stringify(stateOf(io).rows), 'stdout') ?? 0);
  const { last } = await checked('killed-after-billing', { service, results });
  expect(last).toMatchObject({ verdict: 'pass', attemptCount: 4, units: 2 });
});

test.concurrent('an equal row that is on its way at the kill does not let the struck attempt go', async () => {
  const started = new Set();
  const worker = inProcess(async (io) => {
    const isFirst = !started.has(io.env.NORYO_SIM_STATE_DIR);
    started.add(io.env.NORYO_SIM_STATE_DIR);
    await Promise.all(
      ['a', 'b', 'c', 'd'].map((id, index) => io.sleep(isFirst ? 20 * index : 0).then(() => create(io, id, 'UBER'))),
    );
    return 0;
  });
  // A real process takes a moment to die.
  const slowToDie = {
    start(launch) {
      const { exited, kill } = worker.start(launch);
      return { exited, kill: (signal) => setTimeout(kill, 100, signal) };
    },
  };
  const { last } = await checked('killed-mid-call', { command: slowToDie });
  expect(last).toMatchObject({ verdict: 'pass', units: 4 });
});

test.concurrent('a job that timed out as its answer was written does not use up the reruns of the next', async () => {
  let starts = 0;
  const command = inProcess(async (io) => {
    await create(io, 'a', 'A');
    // The first start is happy-path's.
    if (++starts === 2) return 1;
    return (await create(io, 'b', 'B')).status === 200 ? 0 : 1;
  });
  const { last } = await checked(['slow-response:delay=1ms', 'engine-error:match.descriptor=B'], {
    command,
    reruns: 1,
  });
  expect(last).toMatchObject({ verdict: 'pass', attemptCount: 5 });
});
