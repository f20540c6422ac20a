import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { clientWith, folderFor, judged, MODEL, only } from './support.ts';

vi.setConfig({ maxConcurrency: 3, testTimeout: 180_000 });

async function passesAll(flags, command) {
  const report = await judged('check', flags, command);
  expect(report.trials.filter(({ verdict }) => verdict !== 'pass')).toEqual([]);
  expect(report).toMatchObject({ verdict: 'pass', exitCode: 0, trials: { length: 16 } });
  return report;
}

test.concurrent('a client that keeps its own state passes with --before', async (context) => {
  const state = join(folderFor(context), 'done');
  await passesAll(['--before', `rm -f '${state}'`], clientWith(`rows=2 state=${state}`));
});

test.concurrent.each([
  ['the model client', MODEL],
  ['two identical coffees', clientWith('rows=2 identical')],
  ['an instant first retry after a dead connection', clientWith('instant')],
  ['a batch of 50 rows, 8 at a time', clientWith('rows=50 lanes=8')],
  ['a batch that refreshes each row', clientWith('rows=2 refresh')],
  ['twins, which send each row twice at once', clientWith('rows=2 twins')],
])('%s: all sixteen trials pass, with no warning', async (_title, command) => {
  await passesAll(['--jobs', '3', '--strict'], command);
});

test.concurrent('a key-only client passes with warnings, even with two identical coffees at once', async () => {
  const { warned } = await passesAll(['--jobs', '3'], clientWith('key-only rows=2 lanes=2 identical'));
  expect(warned).toMatchObject({ 'happy-path': ['one-identifier'], reimport: ['one-identifier', 'billed-twice'] });
});

test.concurrent('a client that bad luck outlasts is warned, not failed', async () => {
  const { verdict, warned } = await judged(
    'check',
    [...only('bad-day'), '--seed', '1'],
    clientWith('rows=16 lanes=16 attempts=2'),
  );
  expect({ verdict, warned }).toEqual({ verdict: 'pass', warned: { 'bad-day': ['abandoned'] } });
});
