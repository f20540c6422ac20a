import { expect, test } from 'vitest';
import { checked, client, inProcess, worker } from './in-process.ts';

/** The same program, but a signal takes `ms` to end it. */
const slowToDie = (program, ms) => ({
  start(launch) {
    const { exited, kill } = program.start(launch);
    return { exited, kill: (signal) => setTimeout(kill, ms, signal) };
  },
});
/** The same program, as the system shows one whose calls are made by a process that it did not start. */
const owning = (program, owns) => ({
  start: (launch) => ({ ...program.start(launch), callerOn: () => ({ place: owns ? 'leader' : 'outside' }) }),
});

test.concurrent('an answer is kept back until the killed process has gone, however long it takes to die', async () => {
  const { command } = client('timeout=20000');
  expect((await checked('killed-after-billing', { command: slowToDie(command, 1500) })).notPassed).toEqual({});
});

test.concurrent.each(['killed-in-backoff', 'killed-after-answer'])(
  '%s is inconclusive if its kill missed',
  async (trial) => {
    const { command } = client('pause=300');
    const [missed, reached] = await Promise.all(
      [false, true].map((owns) => checked(trial, { command: owning(command, owns) })),
    );
    expect(missed.last).toMatchObject({ verdict: 'inconclusive', doubts: [expect.stringContaining('did not reach')] });
    expect(reached.last).toMatchObject({ name: trial, verdict: 'pass' });
  },
);

test.concurrent('a client that has exited by itself is not said to have been killed', async () => {
  const { command } = worker('once rows=1 key=memory key-only');
  const deaf = { start: (launch) => ({ exited: command.start(launch).exited, kill() {} }) };
  const { finding } = await checked('killed-in-backoff', { command: deaf });
  expect(finding('billed-twice').events.map(({ text }) => text)).toEqual([
    'the command exited 1',
    'the command started again',
  ]);
});

test.concurrent('killed-in-backoff is skipped for a client that has no backoff', async () => {
  const { command } = worker('once rows=1');
  const deaf = { start: (launch) => ({ exited: command.start(launch).exited, kill() {} }) };
  expect(await checked('killed-in-backoff', { command: deaf })).toMatchObject({
    verdict: 'pass',
    skipReasons: { 'killed-in-backoff': expect.stringContaining('no backoff') },
  });
});

test.concurrent('with no results a kill proves nothing, unless the user says that nothing is stored', async () => {
  const { command, results } = worker();
  const given = [{ storesNothing: false }, { storesNothing: true }, { results }];
  const reports = await Promise.all(given.map((more) => checked('killed-after-billing outage', { command, ...more })));
  expect(reports.map(({ verdict, skipFlag }) => [verdict, skipFlag])).toEqual([
    ['inconclusive', '--skip killed-after-billing'],
    ['pass', null],
    ['pass', null],
  ]);
});

test.concurrent('a trial that must know who called is inconclusive where the system cannot tell', async () => {
  const report = await checked('killed-alone paused-replica', { ...worker(), skip: [] });
  expect(report).toMatchObject({ verdict: 'inconclusive', skipFlag: '--skip killed-alone,paused-replica' });
});

test.concurrent('without --results, a job that is marked done before its answer is read is still missed', async () => {
  const verdictOn = async (traits) =>
    (await checked('killed-after-answer', { command: owning(worker(traits).command, true) })).found;
  expect(await verdictOn('acks-first')).toEqual({ 'killed-after-answer': ['false-success'] });
  expect(await verdictOn('')).toEqual({});
});

test.concurrent('a service is stopped after its results are read, and nothing of it is left', async () => {
  const order = [];
  const { service } = worker('polls rows=1');
  const results = inProcess(
    (io) => order.push('read') && (io.log('[{"transactionId":"tx-0","revision":1}]', 'stdout') ?? 0),
  );
  const watched = {
    start(launch) {
      const running = service.start(launch);
      void running.exited.then(() => order.push('gone'));
      return running;
    },
  };
  await checked('happy-path', { service: watched, results });
  expect(order).toEqual(['read', 'gone']);
});
