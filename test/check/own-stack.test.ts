// --pending, --recover, --assert, --after, slots and waivers, on whole trials in this process.
import { expect, test, vi } from 'vitest';
import { parseCount } from '../../src/check/lines/queue-lines.ts';
import { checked, client, helper, inProcess, worker } from './in-process.ts';

vi.setConfig({ maxConcurrency: 8 });

const LONG_LEASE = 'polls lease lease-ms=3600000 refresh';
const [pending, recover] = [helper('pending'), helper('recover')];
const line = (act) => inProcess(async (io) => (await act(io)) ?? 0);
const asserting = (act) => ({ assertions: [line(act)] });

test.concurrent("with an hour's lease, a killed job is late; with --recover, it is done", async () => {
  const late = await checked('killed-after-billing', { ...worker(LONG_LEASE), pending, timeLimitMs: 5000 });
  expect(late).toMatchObject({ verdict: 'inconclusive', found: {} });
  expect(late.last.doubts).toEqual([expect.stringMatching(/late: --pending still counted 2 jobs.*Give --recover/)]);
  const report = await checked('recovery', { ...worker(LONG_LEASE), pending, recover, strict: true });
  expect([report.notPassed, report.trials.length]).toEqual([{}, 18]);
});

test.concurrent('a job that --recover does not move, time after time, is stranded', async () => {
  const options = { ...worker(LONG_LEASE), pending, recover: line(() => 0), timeLimitMs: 5000 };
  expect((await checked('killed-after-billing', options)).last).toMatchObject({
    verdict: 'fail',
    findings: [{ mistake: 'result-missing', causeId: 'stranded' }],
  });
});

test.concurrent('without --pending, the finding says that the work may only be late', async () => {
  const report = await checked('killed-after-billing', { ...worker(LONG_LEASE), timeLimitMs: 4000 });
  expect(report.finding('result-missing').fix).toMatch(/only late.*--pending/);
});

test.concurrent.each([
  ['with', worker('polls acks-first').results],
  ['without', undefined],
])(
  'a job that was acknowledged early is lost, %s --results, and --recover does not hide it',
  async (_title, results) => {
    // With a limit of an hour, only the empty queue can end the trial.
    const options = { ...worker('polls acks-first'), results, pending, recover, timeLimitMs: 3_600_000 };
    expect((await checked('killed-after-billing', options)).last.findings).toMatchObject([
      { mistake: 'result-missing', rows: ['tx-1'], causeId: 'taken-before-done' },
    ]);
  },
);

test.concurrent('a dead letter is lost, unless --recover redrives it', async () => {
  const options = { ...worker('polls buries'), pending };
  expect((await checked('outage', options)).found).toEqual({
    outage: ['result-missing'],
  });
  expect((await checked('outage refusal', { ...options, recover, strict: true })).notPassed).toEqual({});
});

test.concurrent('--recover shows a key that does not outlive its process', async () => {
  const report = await checked('killed-after-billing', {
    ...worker(`${LONG_LEASE} refresh-key=memory`),
    pending,
    recover,
  });
  expect(report.found).toEqual({ 'killed-after-billing': ['billed-twice'] });
});

test.concurrent('an assertion runs once in each trial, when the work is done', async () => {
  const urls = [];
  const options = {
    ...client(),
    ...asserting(({ env }) => void urls.push(env.NORYO_SIM_STATE_DIR + env.NORYO_SIM_RUN)),
  };
  const report = await checked('reimport settled-500 refusal outage long-wait', options);
  expect([report.verdict, urls.map((one) => one.at(-1)).sort()]).toEqual(['pass', ['1', '1', '1', '1', '1', '2']]);
});

test.concurrent('one that fails is an error with what it printed, which a waiver for that trial alone lifts', async () => {
  const invariant = ({ env, log }) => {
    if (env.NORYO_SIM_RUN === '1') return 0;
    log('customer 7 was charged twice');
    return 3;
  };
  const run = (allowIn) => checked('reimport', { ...client(), ...asserting(invariant), allowIn });
  const report = await run([{ mistake: 'assertion-failed', trial: 'settled-500' }]);
  expect([report.verdict, report.found]).toEqual(['fail', { reimport: ['assertion-failed'] }]);
  expect(report.finding('assertion-failed').message).toBe(
    'Your --assert line number 1 exited 3. It printed:\n  customer 7 was charged twice',
  );
  expect((await run([{ mistake: 'assertion-failed', trial: 'reimport' }])).verdict).toBe('pass');
});

test.concurrent('a slot is held from --before to --after, by one trial at a time', async () => {
  const [held, seen, clashes] = [new Set(), new Set(), []];
  const before = line(({ env: { NORYO_SIM_SLOT: slot, DB } }) => {
    if (held.has(slot)) clashes.push(slot);
    held.add(slot);
    seen.add(`${slot} ${DB}`);
  });
  const after = line(({ env, sleep }) => sleep(50).then(() => void held.delete(env.NORYO_SIM_SLOT)));
  const trials = 'engine-error settled-500 unsettled-500 drop-request drop-response cut-body refusal';
  await checked(trials, { ...client(), before, after, jobs: 3, env: { DB: 'app_{slot}' } });
  expect([[...seen].sort(), clashes, [...held]]).toEqual([['1 app_1', '2 app_2', '3 app_3'], [], []]);
});

test.concurrent.each([
  ['before', ['happy-path']],
  ['after', ['happy-path', 'settled-500']],
])('when --%s fails in a later trial, those that had ended are kept', async (name, kept) => {
  let runs = 0;
  const failing = line(({ log }) => (++runs === 2 ? (log('no such database') ?? 4) : 0));
  const report = await checked('settled-500 cut-body', { ...client(), [name]: failing, jobs: 1 });
  expect(report).toMatchObject({ verdict: 'inconclusive', incomplete: true });
  expect(report.error).toMatch(new RegExp(`^--${name}: the line exited 4.*no such database`, 's'));
  expect(report.trials.map((trial) => trial.name)).toEqual(kept);
});

test.concurrent('a --pending or --recover that fails only for a moment is tried again', async () => {
  const atFirst = (program) => {
    let runs = 0;
    return { start: (launch) => (++runs === 1 ? line(() => 1) : program).start(launch) };
  };
  const report = await checked('killed-after-billing', {
    ...worker(LONG_LEASE),
    pending: atFirst(pending),
    recover: atFirst(recover),
  });
  expect([report.verdict, report.error]).toEqual(['pass', null]);
});

test.each([
  ['3', 3],
  ['\ufeff  12 \r\n\r\n', 12],
  [' count \n-------\n     0\n(1 row)\n\n', 0],
  ['count(*)\n4\n', 4],
  ['?column?\n7', 7],
  ['\x1b[33m5\x1b[39m\n', 5],
  ...['', 'none', '-1', '1.5', '1\n2', '0 jobs', '[{"n":0}]', 'ERR unknown command\n0'].map((text) => [text, null]),
])('--pending that prints %j has counted %s', (text, count) => {
  expect(parseCount(Buffer.from(text))).toBe(count);
});
