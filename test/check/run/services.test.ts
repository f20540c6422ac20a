import { expect, test } from 'vitest';
import { virtualRun } from './virtual-run.ts';

const DONE = { isUndone: false };

function running(config = {}) {
  const run = virtualRun('web', config);
  run.ready('web');
  return run;
}

test('services start in order, each once the last is ready, and then the command', () => {
  const run = virtualRun('db web cmd');
  expect([run.opening, run.wait(1000), run.ready('db')]).toEqual(['start db @0', '', 'start web @1000']);
  expect([run.wait(5000), run.ready('web')]).toEqual(['', 'start cmd @6000']);
  expect([run.kill('web'), run.state.processes.map(({ status }) => status)]).toEqual([
    'start web @6000',
    ['up', 'starting', 'up'],
  ]);
});

test('a service that never gets ready ends the run, and one that did get ready has the whole limit', () => {
  const run = virtualRun('web cmd', { startLimitMs: 30_000 });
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
  expect([run.read(), run.state.phase, run.state.stoppedBy]).toEqual(['', 'over', null]);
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
  expect([run.state.phase, run.wait(), run.read(), run.state.phase]).toEqual(['working', 'read @4100', '', 'over']);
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
  expect([run.wait(3000), run.ready('web'), run.wait()]).toEqual(['', '', 'read @10300']);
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
  expect([run.read(true), run.state.phase, run.state.deadlineMs]).toEqual(['', 'working', 61_000]);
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

test('a command that has failed is not run again while its service is only drained', () => {
  const run = virtualRun('web cmd');
  expect(
    [run.ready('web'), run.exit('cmd', 1), run.call(DONE), run.wait(), run.wait(25), run.call(), run.read()].at(3),
  ).toBe('read @2000');
  expect([run.wait(), run.state.exitCode]).toEqual(['read @4025', 1]);
});

test('work that is begun while the results are read is waited for', () => {
  const run = running();
  expect(
    [run.call(DONE), run.wait(), run.wait(25), run.fail({ isUndone: true }), run.read(true), run.wait(9000)].at(-1),
  ).toBe('');
  expect([run.call(DONE), run.wait()]).toEqual(['', 'read @13025']);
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

test.each([true, false])('a service has until the time limit to make its first call (baseline: %s)', (hasBaseline) => {
  const slow = virtualRun('web', { hasBaseline, hasPending: true });
  expect([slow.ready('web'), slow.wait(), slow.state.stoppedBy]).toEqual(['', 'read @60000', 'time-limit']);
});

test('a service that dies before it has called, or in happy-path, ends the run', () => {
  const run = running();
  expect([run.exit('web', 9), run.state.stoppedBy]).toEqual(['read @0', 'service-died']);
  const late = running({ hasBaseline: false });
  expect([late.call(DONE), late.wait(), late.exit('web', 9)]).toEqual(['', 'read @2000', '']);
  expect(late.state.stoppedBy).toBe('service-died');
});

test('one that dies of a fault is started again, after --recover', () => {
  const run = running({ hasRecover: true });
  expect([run.fail(), run.exit('web', 9), run.tell({ type: 'recovered' })]).toEqual(['', 'recover @0', '']);
  expect([run.wait(), run.state.isSupervised]).toEqual(['start web @100', true]);
});
