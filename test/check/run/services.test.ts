import { expect, test } from 'vitest';
import { virtualRun } from './virtual-run.ts';

const DONE = { isUndone: false };
const OUTAGE = { failure: { forMs: 6000, atMostMs: 20_000 } };

function running(config = {}) {
  const run = virtualRun('web', config);
  run.ready('web');
  return run;
}

test('services start in order, each once the last is ready, and then the command', () => {
  const run = virtualRun('db web cmd');
  expect([run.opening, run.wait(1000), run.ready('db'), run.state.phase]).toEqual([
    'start db @0',
    '',
    'start web @1000',
    'starting',
  ]);
  expect([run.wait(5000), run.ready('web'), run.state.phase]).toEqual(['', 'start cmd @6000', 'working']);
  expect([run.kill('web'), run.state.processes.map(({ status }) => status)]).toEqual([
    'start web @6000',
    ['up', 'starting', 'up'],
  ]);
});

test('a service that never gets ready ends the run, and one that did get ready has the whole limit', () => {
  const run = virtualRun('web cmd');
  expect([run.wait(), run.state.stoppedBy, run.state.readySinceMs]).toEqual(['read @30000', 'time-limit', null]);
  const ready = running();
  expect([ready.call(), ready.wait(), ready.state.stoppedBy]).toEqual(['', 'read @60000', 'time-limit']);
});

test('a service that is done is watched for the whole of --idle, and a late call starts that again', () => {
  const run = running();
  expect([run.wait(100), run.call(DONE), run.wait(1975), run.call(), run.wait()]).toEqual([
    '',
    '',
    '',
    '',
    'read @4075',
  ]);
  expect([run.read(true), run.state.phase, run.state.stoppedBy]).toEqual(['', 'over', null]);
});

test('it is not idle while an attempt is on its way, or its command is running', () => {
  const run = virtualRun('web cmd');
  run.ready('web');
  expect([run.call(DONE), run.wait(5000), run.call({ isCalling: true }), run.exit('cmd', 0)]).toEqual(['', '', '', '']);
  expect(run.wait(5000)).toBe('');
  run.progress.isCalling = false;
  expect(run.wait()).toBe('read @10025');
});

test.each([
  ['arrives', { type: 'arrived' }],
  ['finishes', { type: 'finished' }],
])('an attempt that %s while the results are read has them read again', (_title, input) => {
  const run = running();
  expect([run.call(DONE), run.wait(), run.wait(100), run.tell(input), run.read()]).toEqual([
    '',
    'read @2000',
    '',
    '',
    '',
  ]);
  expect([run.state.phase, run.wait(), run.read(), run.state.phase]).toEqual(['draining', 'read @4100', '', 'over']);
});

test('happy-path ends when the service is idle, or at once if its command fails', () => {
  const run = running({ hasBaseline: false });
  expect([run.call(), run.wait()]).toEqual(['', 'read @2000']);
  const failed = virtualRun('web cmd', { hasBaseline: false });
  expect([failed.ready('web'), failed.exit('cmd', 1)]).toEqual(['start cmd @0', 'read @0']);
  const inTrial = virtualRun('web cmd');
  expect([inTrial.ready('web'), inTrial.call(), inTrial.exit('cmd', 1), inTrial.wait()]).toEqual([
    'start cmd @0',
    '',
    '',
    'read @60000',
  ]);
});

test('a service that never calls is given up on, unless its port is closed', () => {
  const slow = virtualRun('web');
  expect([slow.wait(1000), slow.ready('web'), slow.wait(), slow.state.stoppedBy]).toEqual([
    '',
    '',
    'read @13000',
    null,
  ]);
  const shut = virtualRun('web', { failure: { forMs: 2000, isUnseen: true } });
  shut.tell({ type: 'first-fault' });
  expect([shut.ready('web'), shut.wait(), shut.wait()]).toEqual(['', 'heal @2000', 'read @62000']);
});

test('a service that dies by itself ends the run, also while its results are read', () => {
  const run = running();
  expect([run.exit('web', 9), run.state.stoppedBy]).toEqual(['read @0', 'service-died']);
  const late = running();
  expect([late.call(DONE), late.wait(), late.exit('web', 9), late.state.stoppedBy]).toEqual([
    '',
    'read @2000',
    '',
    'service-died',
  ]);
  const stopped = running();
  expect([stopped.call(), stopped.wait(), stopped.exit('web', 9), stopped.state.stoppedBy]).toEqual([
    '',
    'read @60000',
    '',
    'time-limit',
  ]);
});

test('after a kill it is started again until it stays up, and is given time to start', () => {
  const run = running();
  run.call(DONE);
  expect([run.signal('web', 'SIGKILL'), run.ready('web'), run.wait(4000), run.exit('web', 137, true)]).toEqual([
    '',
    '',
    '',
    'start web @4000',
  ]);
  expect([run.exit('web', 1), run.wait(), run.exit('web', 1), run.wait()]).toEqual([
    '',
    'start web @4100',
    '',
    'start web @4300',
  ]);
  expect([run.wait(3000), run.ready('web'), run.state.phase, run.wait()]).toEqual(['', '', 'healed', 'read @9800']);
});

test('after a kill, rows that are not stored are waited for until the limit, with growing pauses', () => {
  const run = running();
  expect([run.kill('web'), run.ready('web'), run.call(DONE), run.wait()]).toEqual([
    'start web @0',
    '',
    '',
    'read @2000',
  ]);
  expect([1, 2, 3].map(() => run.read(true) + run.wait())).toEqual(['read @2100', 'read @2300', 'read @2700']);
  while (run.state.phase !== 'over') run.read(true) + run.wait(3000);
  expect(run.state.stoppedBy).toBe('time-limit');

  const stored = running();
  expect([stored.kill('web'), stored.ready('web'), stored.call(DONE), stored.wait(), stored.read()].at(-2)).toBe(
    'read @2000',
  );
  expect(stored.state.phase).toBe('over');
});

test('a command that failed while its service was down is run again once that is ready', () => {
  const run = virtualRun('web cmd');
  run.ready('web');
  expect([run.kill('web'), run.exit('cmd', 7), run.wait(5000), run.ready('web')]).toEqual([
    'start web @0',
    '',
    '',
    'start cmd @5000',
  ]);
});

test.each([
  [DONE, 'resume web1 @3000', 'read @5000'],
  [{}, 'resume web1 @6500', 'read @66500'],
])(
  'a signal need not kill: a paused service sleeps until the other has finished or stood still (%j)',
  (progress, ...orders) => {
    const run = virtualRun('web1 web2');
    expect(
      [run.ready('web1'), run.ready('web2'), run.signal('web1', 'SIGSTOP'), run.wait(1000), run.call(progress)].join(
        '',
      ),
    ).toBe('');
    expect([run.wait(), run.wait(), run.state.kills, run.state.isSupervised]).toEqual([...orders, 0, false]);
  },
);

test('a service whose child is killed lives on, and its rows are waited for', () => {
  const run = running();
  expect([run.wait(1000), run.tell({ type: 'child-killed' }), run.call(DONE), run.wait()]).toEqual([
    '',
    '',
    '',
    'read @3000',
  ]);
  expect([run.read(true), run.state.phase, run.state.deadlineMs]).toEqual(['', 'draining', 61_000]);
});

test('a service that is killed before it is ready, or has called, has the whole limit', () => {
  const run = virtualRun('web');
  expect([run.kill('web'), run.wait(40_000), run.ready('web'), run.wait()]).toEqual([
    'start web @0',
    '',
    '',
    'read @60000',
  ]);
});

test('a process that has been signalled to die is not started again, or counted as ended, until it has gone', () => {
  const run = virtualRun('web cmd');
  expect([run.signal('web', 'SIGTERM'), run.wait(1000), run.state.processes[0].status]).toEqual(['', '', 'dying']);
});

test("a replica's later services wait for its first, however long another replica has been ready", () => {
  const run = virtualRun('db1 web1 cmd1 db2 web2 cmd2');
  expect([run.ready('db1'), run.ready('web1'), run.wait(3000)]).toEqual(['start web1 @0', 'start cmd1 @0', '']);
  expect([run.ready('db2'), run.exit('cmd1', 0), run.ready('web2')]).toEqual(['start web2 @3000', '', '']);

  const broken = virtualRun('db1 web1 cmd1 db2 web2 cmd2', { isSupervised: true });
  expect([broken.ready('db1'), broken.exit('web1', 1)].at(-1) + broken.state.processes[2].status).toBe('ended');
  expect([broken.ready('db2'), broken.ready('web2'), broken.exit('cmd2', 1), broken.wait()].at(-1)).toBe(
    'start cmd2 @100',
  );
});

test('a service with no command has the failure lifted too, and is read only once it is idle', () => {
  const run = running();
  const retry = () => run.wait(1000) + run.fail({ isBlocked: true });
  expect(Array.from({ length: 8 }, retry).join('')).toBe('read @7025');
  expect([run.read(true), run.wait()]).toEqual(['lift @7025', 'read @9025']);
});

test('a command that has failed is not run again while its service is only drained', () => {
  const run = virtualRun('web cmd');
  expect(
    [run.ready('web'), run.exit('cmd', 1), run.call(DONE), run.wait(), run.wait(25), run.call(), run.read()].at(3),
  ).toBe('read @2000');
  expect([run.wait(), run.state.exitCode]).toEqual(['read @4025', 1]);
});

test.each([
  [{}, 'heal @2000'],
  [{ mayHaveRetriesLeft: true, longestBackoffMs: 1000 }, 'heal @5000'],
  [{ longestBackoffMs: 1000 }, 'heal @2000'],
])('a failure ends once the service has given up (%j)', (progress, orders) => {
  const run = virtualRun('web cmd', OUTAGE);
  expect([run.ready('web'), run.fail({ isBlocked: true, ...progress }), run.exit('cmd', 0)]).toEqual([
    'start cmd @0',
    '',
    '',
  ]);
  expect(run.wait()).toBe(orders);
  Object.assign(run.progress, DONE, { isBlocked: false });
  expect(run.wait()).toBe(`read @${Number(orders.split('@')[1]) + 2500}`);
});

test('a job that is backing off when a long failure ends is waited for, though its row was blocked until then', () => {
  const run = running(OUTAGE);
  const retry = () => run.fail({ isBlocked: true, mayHaveRetriesLeft: true }) + run.wait(1000);
  expect(Array.from({ length: 7 }, retry).join('')).toBe('');
  run.progress.mayHaveRetriesLeft = false;
  expect([run.wait(), run.wait(20_000), run.call(DONE), run.wait()]).toEqual(['heal @7025', '', '', 'read @29025']);
  Object.assign(run.progress, { isBlocked: false });
  expect([run.read(true), run.state.phase]).toEqual(['', 'draining']);
});

test('work that is begun while the results are read is waited for', () => {
  const run = running();
  expect(
    [run.call(DONE), run.wait(), run.wait(25), run.fail({ isUndone: true }), run.read(true), run.wait()].at(-1),
  ).toBe('read @4025');
  expect([run.read(true), run.state.phase]).toEqual(['', 'draining']);
});

test("a failure ends when the service's command fails", () => {
  const run = virtualRun('web cmd', OUTAGE);
  expect([run.ready('web'), run.fail(), run.exit('cmd', 1)]).toEqual(['start cmd @0', '', 'heal @0, start cmd @0']);
});

test('a service may retry for ever, but only if it backs off', () => {
  const run = running();
  expect([run.tell({ type: 'runaway', backsOff: true }), run.forgettings]).toEqual(['', 2]);
  expect([run.tell({ type: 'runaway', backsOff: false }), run.state.stoppedBy]).toEqual(['read @0', 'max-attempts']);
});

test('a service that retries a blocked row is watched until it has paid for nothing new for a while', () => {
  const run = running();
  const retry = () => run.wait(1000) + run.fail({ isBlocked: true });
  expect([retry(), retry(), run.call(), ...Array.from({ length: 6 }, retry)].join('')).toBe('');
  expect([run.wait(), run.state.stoppedBy]).toEqual(['read @8025', null]);

  const unblocked = running();
  expect(Array.from({ length: 9 }, () => unblocked.wait(1000) + unblocked.fail()).join('')).toBe('');
});

test('one that was told to wait is watched for all of the time, though it is idle', () => {
  const run = running({ watchMs: 5000 });
  expect([run.fail({ isBlocked: true }), run.wait()]).toEqual(['', 'read @5000']);
});

test('rows that lack something beside a blocked one are waited for with the failure lifted, and not queued again', () => {
  const run = virtualRun('web cmd');
  expect([run.ready('web'), run.exit('cmd', 0), run.fail({ isBlocked: true }), run.wait()]).toEqual([
    'start cmd @0',
    '',
    '',
    'read @2000',
  ]);
  expect([run.read(true), run.wait(), run.read(true), run.wait()]).toEqual([
    'lift @2000',
    'read @4000',
    '',
    'read @4200',
  ]);
  expect([run.read(false), run.state.phase]).toEqual(['', 'over']);
});

test('of two copies, one may leave the work to the other, or stand by', () => {
  const left = virtualRun('web1 cmd1 web2 cmd2', { isSupervised: true });
  expect([left.opening, left.exit('web1', 75), left.ready('web2')]).toEqual([
    'start web1 @0, start web2 @0',
    '',
    'start cmd2 @0',
  ]);
  expect([left.exit('cmd2', 1), left.wait(), left.exit('web2', 75)]).toEqual(['', 'start cmd2 @100', 'read @100']);

  const standby = virtualRun('web1 cmd1 web2 cmd2');
  expect([standby.wait(3000), standby.ready('web1'), standby.exit('cmd1', 0)]).toEqual(['', 'start cmd1 @3000', '']);
  expect([standby.call(DONE), standby.wait()]).toEqual(['', 'read @5050']);

  const slow = virtualRun('web1 cmd1 web2 cmd2');
  expect([slow.ready('web1'), slow.wait(2000), slow.ready('web2')]).toEqual(['start cmd1 @0', '', 'start cmd2 @2000']);
  expect([slow.exit('cmd1', 0), slow.exit('cmd2', 1), slow.state.exitCode]).toEqual(['', '', 0]);
});
