import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderFor } from '../support/cli.ts';
import { checked, client, inProcess } from './in-process.ts';

vi.setConfig({ maxConcurrency: 8 });

test.concurrent.each([
  ['two identical coffees', 'rows=2 identical'],
  ['an instant first retry after a dead connection', 'instant'],
  ['a batch of 20 rows, 6 at a time', 'rows=20 lanes=6'],
  ['a batch that refreshes each row', 'rows=2 refresh state'],
  ['twins, which send each row twice at once', 'rows=2 twins'],
  ['a client that keeps its state in the folder that it is given', 'rows=2 state'],
])('%s: the basic and network trials pass, with no warning', async (_title, traits) => {
  const report = await checked('basic network', { ...client(traits), strict: true });
  expect(report.notPassed).toEqual({});
  expect(report).toMatchObject({
    verdict: 'pass',
    trials: { length: 26 },
    skipped: ['stampede', 'untrusted-certificate'],
  });
});

test.concurrent('a client with state of its own needs --before, and reimport says that it sent nothing', async (context) => {
  const state = join(folderFor(context), 'done');
  const stateful = { ...client(`rows=2 state=${state}`), jobs: 1 };
  expect((await checked('engine-error', stateful)).last).toMatchObject({
    verdict: 'inconclusive',
    doubts: [expect.stringContaining('--before')],
  });

  const before = inProcess(() => rmSync(state, { force: true }) ?? 0);
  const { verdict, trials } = await checked('reimport engine-error', { ...stateful, before });
  expect(verdict).toBe('pass');
  expect(trials.map(({ notes }) => notes)).toEqual([[], [expect.stringContaining('second run made no attempt')], []]);
  expect((await checked('reimport', client())).last.notes).toEqual([]);
});

test.concurrent('a key-only client pays twice only when it is run again, and is warned of that once', async () => {
  const { found, warned } = await checked('basic', client('key-only rows=2 lanes=2 identical'));
  const twice = ['billed-twice'];
  expect(found).toEqual({ reimport: twice, refusal: twice, outage: twice, blackout: twice });
  expect(warned).toEqual({ 'happy-path': ['one-identifier'] });
});

test.concurrent('a client that bad luck outlasts is warned, not failed', async () => {
  const { verdict, warned } = await checked('bad-day', { ...client('rows=16 lanes=16 attempts=2'), seed: 1 });
  expect({ verdict, warned }).toEqual({ verdict: 'pass', warned: { 'bad-day': ['abandoned'] } });
});

test.concurrent('a check says what it left out, and what it did not try', async () => {
  const report = await checked('recovery', {
    ...client(),
    storesNothing: false,
    skip: ['Two_Replicas', 'killed-alone', 'PAUSED-replica', 'hang'],
  });
  expect(report.skipReasons).toEqual({
    'killed-alone': 'left out by --skip',
    'two-replicas': 'left out by --skip',
    'paused-replica': 'left out by --skip',
    'refresh-blackout-then-rerun': 'the client never refreshes',
    'empty-refresh': 'the client never refreshes',
    'partial-refresh': 'the client never refreshes',
    'one-refused': 'the client sends only one row',
    'one-stuck': 'the client sends only one row',
  });
  const untried = ['--suite basic', '--suite network', '--suite crash', '--suite store', '--results LINE'];
  expect(report.untried.map(({ how }) => how)).toEqual(untried);
});
