import { expect, test } from 'vitest';
import { virtualRun } from './virtual-run.ts';

const OUTAGE = { failure: { forMs: 6000, atMostMs: 20_000 } };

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
  [{ type: 'runaway', backsOff: true }, 'max-attempts'],
  [{ type: 'too-many-strays' }, 'strays'],
])('%j ends the run, once', (input, stoppedBy) => {
  const run = virtualRun('cmd');
  run.progress.isBlocked = true;
  expect([run.tell(input), run.tell(input), run.read(true)]).toEqual(['read @0', '', '']);
  expect(run.state).toMatchObject({ phase: 'over', stoppedBy });
});

test('a killed command is started again only once it has gone, however long that takes', () => {
  const run = virtualRun('cmd');
  expect([run.wait(50_000), run.signal('cmd', 'SIGKILL'), run.wait(15_000)]).toEqual(['', '', '']);
  expect([run.state.phase, run.exit('cmd', 137, true), run.forgettings]).toEqual(['healed', 'start cmd @65000', 2]);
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

test('a supervisor does not run a command again that stopped at a blocked row', () => {
  const run = virtualRun('cmd', { isSupervised: true });
  expect([run.fail({ isBlocked: true }), run.exit('cmd', 1)]).toEqual(['', 'read @0']);
});

test('--reruns waits out Retry-After, grants the time again, and counts afresh when a run gets further', () => {
  const run = virtualRun('cmd', { reruns: 1 });
  run.fail({ retryAfterLeftMs: 3000 });
  expect([run.exit('cmd', 1), run.wait(), run.state.deadlineMs]).toEqual(['', 'start cmd @3000', 63_000]);
  run.fail({ retryAfterLeftMs: 0, workLeft: 8 });
  expect([run.exit('cmd', 1), run.wait()]).toEqual(['', 'start cmd @3200']);
  expect([run.exit('cmd', 1), run.state.exitCode, run.state.isSupervised]).toEqual(['read @3200', 1, false]);
});

test('--reruns does not repeat a command that no fault has hit', () => {
  expect(virtualRun('cmd', { reruns: 3 }).exit('cmd', 1)).toBe('read @0');
});

test.each([
  [1, false, {}, 'heal @100, start cmd @100'],
  [0, true, {}, 'heal @100, start cmd @100'],
  [0, false, {}, 'heal @100, read @100'],
  [0, true, { isUnseen: true }, 'heal @100, read @100'],
])('a failure ends when the command exits %i (work undone: %s, %j)', (exitCode, isUndone, more, orders) => {
  const run = virtualRun('cmd', { failure: { forMs: 6000, ...more } });
  expect([run.fail({ isUndone }), run.state.phase, run.wait(100)]).toEqual(['', 'faulted', '']);
  expect([run.exit('cmd', exitCode), run.state.isSupervised]).toEqual([orders, true]);
});

test.each([
  [OUTAGE, false, 'heal @7000', 'read @67000'],
  [OUTAGE, true, 'heal @21000', 'read @109000'],
  [{ failure: { forMs: 6000 } }, true, 'heal @7000', 'read @67000'],
  [{ ...OUTAGE, timeLimitMs: 2000 }, true, 'heal @21000', 'read @51000'],
])('a failure of %j, with retries left: %s', (config, mayHaveRetriesLeft, healed, stopped) => {
  const run = virtualRun('cmd', config);
  expect([run.wait(1000), run.fail({ mayHaveRetriesLeft }), run.wait(1000), run.fail()]).toEqual(['', '', '', '']);
  expect([run.wait(), run.state.phase, run.forgettings, run.wait()]).toEqual([healed, 'healed', 2, stopped]);
});

test('a loop with no end only ends a failure that was going to end', () => {
  const run = virtualRun('cmd', OUTAGE);
  run.fail();
  expect([run.tell({ type: 'runaway' }), run.state.deadlineMs]).toEqual(['heal @0', 60_000]);
  expect(run.tell({ type: 'runaway' })).toBe('read @0');
});

test('a kill during a failure does not end it', () => {
  const run = virtualRun('cmd', OUTAGE);
  expect([run.fail(), run.kill('cmd'), run.state.phase, run.wait()]).toEqual([
    '',
    'start cmd @0',
    'faulted',
    'heal @6000',
  ]);
});

test('a client that never read the answer which told it to wait gets its whole time', () => {
  const run = virtualRun('cmd', { watchMs: 5000 });
  expect([run.fail(), run.wait()]).toEqual(['', 'read @60000']);
});

test('a client that may wait for long is watched only briefly, from its first fault', () => {
  const run = virtualRun('cmd', { watchMs: 5000 });
  expect([run.wait(1000), run.fail({ isBlocked: true }), run.wait(1000), run.fail(), run.wait()]).toEqual([
    '',
    '',
    '',
    '',
    'read @6000',
  ]);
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

function stoppedAtABlock(exitCode, config = {}) {
  const run = virtualRun('cmd', config);
  run.fail({ isBlocked: true, retryAfterLeftMs: 3_600_000 });
  expect(exitCode === null ? run.wait() + run.exit('cmd', 143) : run.exit('cmd', exitCode)).toMatch(/^read/);
  return run;
}

test.each([
  [1, true, {}, 'lift @0, start cmd @0'],
  [null, true, {}, 'lift @60000, start cmd @60000'],
  [1, false, {}, ''],
  [0, true, {}, ''],
  [1, true, { hasBaseline: false }, ''],
])('after exit %s at a blocked row (others lacking: %s, %j)', (exitCode, isLacking, config, orders) => {
  const run = stoppedAtABlock(exitCode, config);
  expect([run.read(isLacking), run.state.phase]).toEqual([orders, orders ? 'draining' : 'over']);
});

test.each([
  [1, true, true, 'start cmd @100'],
  [1, true, false, ''],
  [1, false, true, ''],
  [0, true, true, ''],
])('once the failure is lifted, exit %i (lacking: %s, undone: %s)', (exitCode, isLacking, isUndone, orders) => {
  const run = stoppedAtABlock(1, { isSupervised: true });
  run.read(true);
  run.call({ isUndone, isBlocked: false });
  expect([run.exit('cmd', exitCode), run.read(isLacking), run.wait(100)]).toEqual(['read @0', '', orders]);
  expect([run.state.phase, run.state.exitCode]).toEqual(orders ? ['draining', null] : ['over', exitCode]);
});

test.each([
  [{}, 'read @120000'],
  [{ watchMs: 5000 }, 'read @10000'],
])('the go that follows the lifting has a limit of its own (%j)', (config, orders) => {
  const run = stoppedAtABlock(null, config);
  run.read(true);
  expect([run.forgettings, run.wait(), run.read(true), run.state.phase]).toEqual([3, orders, '', 'over']);
});
