import { expect, test } from 'vitest';
import { virtualRun } from './virtual-run.ts';

test.each([0, 1])('a command that exits %i is read once, and that is the end', (exitCode) => {
  const run = virtualRun('cmd');
  expect([run.opening, run.state.phase, run.wait(1000)]).toEqual(['start cmd @0', 'working', '']);
  expect([run.fail(), run.exit('cmd', exitCode), run.state.phase]).toEqual(['', 'read @1000', 'reading']);
  expect([run.wait(100_000), run.read(true)]).toEqual(['', '']);
  expect(run.state).toMatchObject({ phase: 'over', exitCode, stoppedBy: null, isSupervised: false });
  const { state } = run;
  expect([run.signal('cmd', 'SIGKILL'), run.wait(1000), run.state]).toEqual(['', '', state]);
});

test('a command that is stopped at the time limit has no exit code', () => {
  const run = virtualRun('cmd');
  expect([run.wait(), run.exit('cmd', 143), run.read()]).toEqual(['read @60000', '', '']);
  expect(run.state).toMatchObject({ phase: 'over', exitCode: null, stoppedBy: 'time-limit' });
});

test.each([
  [{ type: 'runaway', isAllowed: false }, 'max-attempts'],
  [{ type: 'too-many-strays' }, 'strays'],
])('%j ends the run, once', (input, stoppedBy) => {
  const run = virtualRun('cmd');
  expect([run.tell(input), run.tell(input), run.read(true)]).toEqual(['read @0', '', '']);
  expect(run.state).toMatchObject({ phase: 'over', stoppedBy });
});

test('a killed command is started again only once it has gone, however long that takes', () => {
  const run = virtualRun('cmd');
  expect([run.wait(50_000), run.signal('cmd', 'SIGKILL'), run.wait(15_000)]).toEqual(['', '', '']);
  expect(run.exit('cmd', 137, true)).toBe('start cmd @65000');
  expect(run.wait()).toBe('read @110000');
  expect(run.state).toMatchObject({ exitCode: null, isSupervised: true, kills: 1 });
});

test('SIGTERM adds its grace to the limit, and exit 0 after it is not the end', () => {
  const run = virtualRun('cmd');
  expect([run.signal('cmd', 'SIGTERM'), run.exit('cmd', 0, true), run.wait()]).toEqual([
    '',
    'start cmd @0',
    'read @65000',
  ]);
});

test('under a supervisor, failed starts come after growing pauses, and a kill starts them afresh', () => {
  const run = virtualRun('cmd', { isSupervised: true });
  const starts = Array.from({ length: 7 }, () => run.exit('cmd', 1) + run.wait());
  expect(starts.map((order) => order.split('@')[1])).toEqual(['100', '300', '700', '1500', '3100', '5100', '7100']);
  expect([run.kill('cmd'), run.exit('cmd', 1), run.wait()]).toEqual(['start cmd @7100', '', 'start cmd @7200']);
  expect([run.exit('cmd', 0), run.state.exitCode]).toEqual(['read @7200', 0]);
});

test('--reruns waits out Retry-After, grants the time again, and counts afresh when a run gets further', () => {
  const run = virtualRun('cmd', { reruns: 1 });
  run.fail({ retryAfterLeftMs: 3000 });
  expect([run.exit('cmd', 1), run.wait(), run.state.deadlineMs]).toEqual(['', 'start cmd @3000', 63_000]);
  run.fail({ retryAfterLeftMs: 0, workLeft: 8 });
  expect([run.exit('cmd', 1), run.wait()]).toEqual(['', 'start cmd @3200']);
  expect([run.exit('cmd', 1), run.state.exitCode, run.state.isSupervised]).toEqual(['read @3200', 1, false]);
});

test('--recover ends the delay of a job before a rerun, which still waits out Retry-After', () => {
  const run = virtualRun('cmd', { reruns: 1, hasRecover: true });
  expect([run.call({ retryAfterLeftMs: 3000 }), run.exit('cmd', 75)]).toEqual(['', 'recover @0']);
  expect([run.tell({ type: 'recovered' }), run.wait()]).toEqual(['', 'start cmd @3000']);
});

test('--reruns does not repeat happy-path', () => {
  expect(virtualRun('cmd', { reruns: 3, hasBaseline: false }).exit('cmd', 1)).toBe('read @0');
});

test.each([
  [[0, 75], false, 'read @0', 0],
  [[75, 0], true, '', null],
  [[1, 75], false, '', null],
  [[0, 0], true, 'read @0', 0],
])('two copies exit %j (work undone: %s)', ([one, other], isUndone, orders, exitCode) => {
  const run = virtualRun('cmd1 cmd2', { isSupervised: true });
  expect([run.opening, run.call({ isUndone }), run.exit('cmd1', one)]).toEqual([
    'start cmd1 @0, start cmd2 @0',
    '',
    '',
  ]);
  expect([run.exit('cmd2', other), run.state.exitCode]).toEqual([orders, exitCode]);
  expect(run.wait(100)).toBe(orders ? '' : 'start cmd1 @100');
});

test('of two copies, one that is killed is run again though the other exits 0', () => {
  const run = virtualRun('cmd1 cmd2');
  expect([run.call({ isUndone: false }), run.kill('cmd1'), run.exit('cmd2', 0)]).toEqual(['', '', 'start cmd1 @0']);
});

test('while one copy is paused, the other is run until it exits 0 or stands still', () => {
  const run = virtualRun('cmd1 cmd2', { isSupervised: true });
  expect([run.signal('cmd1', 'SIGSTOP'), run.exit('cmd2', 75), run.wait()]).toEqual(['', '', 'start cmd2 @100']);
  expect([run.exit('cmd2', 0), run.exit('cmd1', 0)]).toEqual(['resume cmd1 @100', 'read @100']);
  const locked = virtualRun('cmd1 cmd2');
  expect([locked.wait(1000), locked.signal('cmd2', 'SIGSTOP'), locked.wait()]).toEqual(['', '', 'resume cmd2 @6500']);
});

test('of two copies one that fails with work undone gives the exit code', () => {
  const run = virtualRun('cmd1 cmd2');
  expect([run.exit('cmd1', 0), run.exit('cmd2', 3), run.state.exitCode]).toEqual(['', 'read @0', 3]);
});

test('each fault that passes grants the time limit again', () => {
  const run = virtualRun('cmd');
  expect([run.wait(50_000), run.fail(), run.wait()]).toEqual(['', '', 'read @110000']);
});
