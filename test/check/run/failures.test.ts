// A failure that lasts: how long it goes on, and what follows its mending.
import { expect, test } from 'vitest';
import { virtualRun } from './virtual-run.ts';

const DONE = { isUndone: false };

function running(config = {}, names = 'web') {
  const run = virtualRun(names, config);
  run.ready('web');
  return run;
}

test.each([
  [1, false, 'mend @100, start cmd @100'],
  [1, true, 'mend @100, start cmd @100'],
  [0, true, 'mend @100, start cmd @100'],
  [0, false, 'mend @100, read @100'],
])('it ends when the command exits %i (work undone: %s)', (exitCode, isUndone, orders) => {
  const run = virtualRun('cmd');
  expect([run.block({ isUndone }), run.state.phase, run.wait(100)]).toEqual(['', 'failing', '']);
  expect([run.exit('cmd', exitCode), run.state.isSupervised]).toEqual([orders, true]);
});

test.each([
  [60_000, 'mend @60000', 'read @123000'],
  [2000, 'mend @21000', 'read @26000'],
])(
  'a command that goes on retrying has its limit of %i ms, or 20 s, and then its next pause',
  (timeLimitMs, ...orders) => {
    const run = virtualRun('cmd', { timeLimitMs });
    expect([run.wait(1000), run.block(), run.wait(1000), run.block({ longestBackoffMs: 1000 })].join('')).toBe('');
    expect([run.wait(), run.wait(), run.state.failure.wasOutlasted]).toEqual([...orders, true]);
  },
);

test('a loop with no end ends the failure, and after that the run', () => {
  const run = virtualRun('cmd');
  const runaway = () => run.tell({ type: 'runaway', isAllowed: false });
  expect([run.block(), runaway(), runaway(), run.state.stoppedBy]).toEqual(['', 'mend @0', 'read @0', 'max-attempts']);
  expect(running().tell({ type: 'runaway', isAllowed: true })).toBe('');
});

test('a kill does not end it, and a run has only one', () => {
  const run = virtualRun('cmd');
  expect([run.block(), run.kill('cmd'), run.state.phase]).toEqual(['', 'start cmd @0', 'failing']);
  expect([run.exit('cmd', 1), run.block(), run.state.phase]).toEqual(['mend @0, start cmd @0', '', 'working']);
});

test('a command that keeps failing over a refusal is run again only while other rows lack something', () => {
  const run = virtualRun('cmd');
  expect([run.block({ hasRefusal: true }), run.exit('cmd', 1)]).toEqual(['', 'mend @0, start cmd @0']);
  expect([run.exit('cmd', 1), run.wait()]).toEqual(['', 'start cmd @100']);
  expect([run.call(DONE), run.exit('cmd', 1), run.read(true), run.wait()]).toEqual([
    '',
    'read @100',
    '',
    'start cmd @300',
  ]);
  expect([run.exit('cmd', 1), run.read(false), run.state.phase]).toEqual(['read @300', '', 'over']);
});

test.each([
  [{}, {}, 'mend @2000'],
  [{}, { longestBackoffMs: 1000 }, 'mend @3000'],
  [{ firstPauseMs: 23_000 }, {}, 'mend @69000'],
  [{}, { isWaiting: true }, 'mend @20000'],
])(
  'a service has given up once it has been silent for longer than its next pause (%j, %j)',
  (config, progress, orders) => {
    const run = running(config, 'web cmd');
    expect([run.block(progress), run.exit('cmd', 0), run.wait()]).toEqual(['', '', orders]);
  },
);

test('a service that never gives up has the failure ended after 20 s', () => {
  const run = running();
  const orders = Array.from({ length: 20 }, () => run.block() + run.wait(1000));
  expect([orders.join(''), run.state.failure.wasOutlasted]).toEqual(['mend @20000', false]);
});

test('it ends when the service dies, or its command fails', () => {
  const dying = running();
  expect([dying.block(), dying.exit('web', 9), dying.wait()]).toEqual(['', 'mend @0', 'start web @100']);
  const fed = running({}, 'web cmd');
  expect([fed.block(), fed.exit('cmd', 1)]).toEqual(['', 'mend @0, start cmd @0']);
});

test('a closed port opens after its time, and the service is then waited for', () => {
  const run = running({ unreachableMs: 3000 });
  expect([run.wait(), run.wait()]).toEqual(['mend @3000', 'read @63000']);
});

test.each([
  [0, 5000],
  [12_000, 36_000],
])('a client whose first pause is %i ms, told to wait, is watched for %i ms and then restarted', (firstPauseMs, ms) => {
  for (const name of ['cmd', 'web']) {
    const run = virtualRun(name, { firstPauseMs });
    if (name === 'web') run.ready(name);
    expect([run.postpone(), run.wait()]).toEqual(['', `mend @${ms}, terminate ${name} @${ms}`]);
  }
});

test.each([
  ['cmd', {}, 'read @8000', 'waiting'],
  ['web', {}, 'read @70000', 'waiting'],
  ['cmd', { hasRecover: true }, 'read @70000', 'time-limit'],
])('if %s goes on waiting after that (%j)', (name, config, order, stoppedBy) => {
  const run = virtualRun(name, config);
  if (name === 'web') run.ready(name);
  run.postpone();
  run.wait();
  let orders = run.signal(name, 'SIGTERM') + run.exit(name, 143, true);
  while (!orders.startsWith('read')) orders = orders.includes('recover') ? run.tell({ type: 'recovered' }) : run.wait();
  expect([orders, run.state.stoppedBy]).toEqual([order, stoppedBy]);
});
