import { describe, expect, test } from 'vitest';
import { virtualRun } from './virtual-run.ts';

const DONE = { isUndone: false };

function running(config, names = 'web') {
  const run = virtualRun(names, config);
  for (const name of names.split(' ')) run.ready(name);
  const counted = (count) => run.tell({ type: 'counted', count });
  /** Answers every `--pending` with this count, until there is another order. */
  function counting(count) {
    for (let orders = run.wait(); ; orders = counted(count) || run.wait())
      if (!orders.startsWith('count')) return orders;
  }
  return Object.assign(run, { counted, counting, recovered: () => run.tell({ type: 'recovered' }) });
}

describe('--pending', () => {
  const PENDING = { hasPending: true };

  test('a service that has done its work is read at the first 0, with no wait for --idle', () => {
    const run = running(PENDING);
    expect([run.call(DONE), run.counting(0), run.read(), run.state.phase]).toEqual(['', 'read @100', '', 'over']);
  });

  test('a job that is still queued is waited for until the time limit, though every call has been answered', () => {
    const run = running(PENDING);
    expect([run.call(DONE), run.counting(1), run.state.stoppedBy]).toEqual(['', 'read @60000', 'time-limit']);
  });

  test('undone work is lost once the queue has stayed empty for a second', () => {
    const run = running(PENDING);
    expect([run.fail(), run.counting(0), run.read(true)]).toEqual(['', 'read @2400', '']);
    expect([run.state.phase, run.state.stoppedBy]).toEqual(['over', null]);
  });

  test('a row that is answered and not yet stored gets that second too', () => {
    const run = running(PENDING);
    expect([run.call(DONE), run.counting(0), run.read(true), run.state.phase]).toEqual([
      '',
      'read @100',
      '',
      'working',
    ]);
    expect([run.counting(0), run.read(true), run.state.phase]).toEqual(['read @1500', '', 'over']);
  });

  test('so does happy-path, since nothing else says that it is complete', () => {
    const run = running({ ...PENDING, hasBaseline: false });
    expect([run.call(DONE), run.counting(0)]).toEqual(['', 'read @1500']);
  });

  test('one 0 among other counts ends nothing', () => {
    const run = running(PENDING);
    expect([run.call(), run.wait(), run.counted(0), run.counting(1)]).toEqual(['', 'count @1000', '', 'read @60000']);
  });

  test('a 0 that was asked for before the last call does not count', () => {
    const run = running(PENDING);
    expect([run.call(DONE), run.wait(), run.wait(50), run.call(), run.counted(0)]).toEqual([
      '',
      'count @100',
      '',
      '',
      '',
    ]);
    expect(run.counting(0)).toBe('read @250');
  });

  test('it is not asked while the client waits for an answer, its command runs, or a copy is paused', () => {
    const waiting = running(PENDING);
    expect([waiting.call({ ...DONE, isWaiting: true }), waiting.wait()]).toEqual(['', 'read @60000']);
    const feeding = running(PENDING, 'web cmd');
    expect([feeding.call(DONE), feeding.wait()]).toEqual(['', 'read @60000']);
    const paused = running(PENDING, 'web1 web2');
    expect([paused.call(), paused.signal('web1', 'SIGSTOP'), paused.wait()]).toEqual(['', '', 'resume web1 @5500']);
  });

  test('a service that has just been started again has time to fill its own queue', () => {
    const run = running({ ...PENDING, startUpMs: 4000 });
    expect([run.call(DONE), run.wait(50), run.kill('web'), run.ready('web')]).toEqual(['', '', 'start web @50', '']);
    expect(Number(/read @(\d+)/.exec(run.counting(0))[1])).toBeGreaterThanOrEqual(5050);
  });

  test('a failure ends when the queue is empty, since the client has given up', () => {
    const run = running({ ...PENDING, idleMs: 10_000 });
    expect([run.block(), run.counting(0)]).toEqual(['', 'mend @2400']);
  });
});

describe('--recover', () => {
  const RECOVER = { hasRecover: true };

  test.each(['web', 'cmd'])('it runs once %s has gone after a kill, and the restart waits for it', (name) => {
    const run = running(RECOVER, name);
    expect([run.call(), run.signal(name, 'SIGKILL'), run.wait(500), run.exit(name, 137, true)]).toEqual([
      '',
      '',
      '',
      'recover @500',
    ]);
    expect([run.wait(3000), run.recovered()]).toEqual(['', `start ${name} @3500`]);
    expect(run.state.deadlineMs).toBe(63_000);
  });

  test("after a child's kill it gives the parent time to act, unless that has ended too", () => {
    const run = running(RECOVER);
    expect([run.call(), run.tell({ type: 'child-killed' }), run.wait()]).toEqual(['', '', 'recover @12000']);
    const shell = running(RECOVER);
    expect([shell.call(), shell.tell({ type: 'child-killed' }), shell.exit('web', 137)]).toEqual([
      '',
      '',
      'recover @0',
    ]);
  });

  test('it runs during a pause, which lasts from its end', () => {
    const run = running({ ...RECOVER, idleMs: 10_000 }, 'web1 web2');
    expect([run.call(), run.signal('web1', 'SIGSTOP'), run.wait(1000), run.recovered()]).toEqual([
      '',
      'recover @0',
      '',
      '',
    ]);
    expect(run.wait()).toBe('resume web1 @6500');
  });

  test('it runs when a failure ends, and never during it', () => {
    const run = running(RECOVER);
    run.block({ longestBackoffMs: 5000 });
    expect(run.wait()).toBe('mend @15000, recover @15000');
  });

  test('it runs again while work is undone and nothing moves', () => {
    const run = running(RECOVER);
    expect([run.fail(), run.wait(), run.wait(500), run.recovered(), run.wait()]).toEqual([
      '',
      'recover @2000',
      '',
      '',
      'recover @4500',
    ]);
    expect([run.recovered(), run.call(DONE), run.wait()]).toEqual(['', '', 'read @6500']);
  });

  test.each([
    ['the client waits for an answer', { isWaiting: true }],
    ['Retry-After has not passed', { retryAfterLeftMs: 1 }],
    ['Retry-After has only just passed', { retryAfterLeftMs: -1999 }],
  ])('it does not run while %s', (_title, progress) => {
    const run = running(RECOVER);
    expect([run.fail(progress), run.wait()]).toEqual(['', expect.stringMatching(/^read/)]);
  });

  test('however short the time limit is, it has its three tries, which start again when the work gets further', () => {
    const run = running({ ...RECOVER, timeLimitMs: 2500 });
    const next = () => run.wait() + run.recovered();
    expect([run.fail(), next(), next(), run.call({ workLeft: 8 })]).toEqual(['', 'recover @2000', 'recover @4000', '']);
    while (run.state.phase === 'working') next();
    expect([run.state.stoppedBy, run.state.tries.recoveries >= 3]).toEqual(['time-limit', true]);
  });

  test('it does not run for a client that is only slow to start', () => {
    expect(virtualRun('cmd', RECOVER).wait()).toBe('read @60000');
  });

  test('with --pending, dead letters are redriven once before the work is called lost', () => {
    const run = running({ ...RECOVER, hasPending: true });
    expect([run.fail(), run.counting(0), run.wait(100), run.recovered()]).toEqual(['', 'recover @1000', '', '']);
    expect([run.counting(0), run.read(true), run.state.phase]).toEqual(['read @2600', '', 'over']);
  });

  test('however short --idle is, it leaves time to see that the queue is empty', () => {
    const run = running({ ...RECOVER, hasPending: true, idleMs: 25 });
    expect([run.fail(), run.counting(0), run.recovered(), run.counting(0)]).toEqual([
      '',
      'recover @25',
      '',
      'read @1525',
    ]);
  });

  test('dead letters are redriven too if only the results show that a row is missing', () => {
    const run = running({ ...RECOVER, hasPending: true });
    expect([run.call(DONE), run.counting(0), run.read(true)]).toEqual(['', 'read @100', 'recover @100']);
  });

  test('with --pending, it runs for a job that is queued though its calls are all answered', () => {
    const run = running({ ...RECOVER, hasPending: true });
    expect([run.call(DONE), run.counting(1)]).toEqual(['', 'recover @2000']);
  });
});
