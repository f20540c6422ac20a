import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { clientWith, folderFor, judged, only } from './support.ts';

vi.setConfig({ maxConcurrency: 3 });

test.concurrent.each([
  ['a new key on each attempt', 'new-key', 'settled-500', ['key-changed']],
  ['a new key and no id', 'new-key key-only', 'settled-500', ['key-changed', 'billed-twice']],
  ['a timestamp in the body', 'timestamp', 'settled-500', ['body-changed']],
  ['Retry-After read as milliseconds', 'milliseconds', 'contention', ['retry-after-ignored']],
  ['one timeout signal for all attempts', 'one-signal', 'hang', ['never-retried']],
  ['a consumed body stream that throws', 'stream', 'engine-error', ['never-retried']],
  ['a consumed body stream that sends nothing', 'drained', 'engine-error', ['body-changed']],
  ['a retried 409', 'retry-4xx', 'refusal', ['retried-refusal']],
  ['twins that retry a 409', 'twins retry-4xx', 'refusal', ['retried-refusal']],
  ['a loop with no end', 'attempts=Infinity', 'outage', ['unbounded-retries']],
  ['a loop with no end and no steady key', 'attempts=Infinity key-only new-key', 'outage', ['unbounded-retries']],
  [
    'a key-only batch that restarts from the top',
    'key-only rows=4 attempts=1 restart',
    'engine-error',
    ['key-changed', 'billed-twice'],
  ],
  ['a sound key-only loop in an outer retry', 'key-only outer', 'blackout', ['billed-twice']],
  ['exit 0 with no result', 'attempts=1 exit-0', 'settled-500', ['never-retried', 'false-success']],
  ['a replay taken for an error', 'fears-replay', 'drop-response', ['result-lost']],
  ['a create with no retry, beside a sound refresh', 'refresh attempts=1', 'settled-500', ['never-retried']],
  ['a refresh with no retry, in a batch', 'rows=2 refresh refresh-attempts=1', 'settled-500', ['never-retried']],
])('%s fails', async (_title, traits, trial, mistakes) => {
  const report = await judged('check', only(trial), clientWith(traits));
  expect(report.found).toEqual({ [trial]: mistakes });
  expect(report).toMatchObject({ verdict: 'fail', exitCode: 1 });
});

test.concurrent.each([
  ['a batch with ids that restarts', 'rows=4 restart', only('blackout'), {}],
  ['as many attempts as are allowed', 'attempts=15', only('outage'), {}],
  ['more attempts, once they are allowed', 'attempts=16', [...only('outage'), '--max-attempts', '16'], {}],
  ['a refresh that is billed again three weeks later', 'refresh', only('reimport'), {}],
  ['a refresh that a replayed create makes needless', 'refresh=if-fresh', only('settled-500'), {}],
  ['a batch that skips a refused row', 'rows=2 skip-refused', only('refusal'), {}],
  ['exit 0 when no retry could help', 'exit-0', only('outage'), { outage: ['false-success'] }],
  ['a waived mistake', 'timestamp', [...only('settled-500'), '--allow', 'Body_Changed'], {}],
  [
    'a long pause in an outage',
    'pause=600000',
    [...only('outage'), '--time-limit', '5s'],
    { outage: ['still-retrying'] },
  ],
])('%s passes', async (_title, traits, flags, warned) => {
  const report = await judged('check', flags, clientWith(traits));
  expect({ exitCode: report.exitCode, warned: report.warned }).toEqual({ exitCode: 0, warned });
});

test.concurrent('one constant key for all rows fails happy-path, and nothing else runs', async () => {
  const report = await judged('check', [], clientWith('constant-key key-only rows=20'));
  expect(report.found).toEqual({ 'happy-path': ['key-reused'] });
  expect(report).toMatchObject({ exitCode: 1, trials: { length: 1 }, skipped: { length: 15 } });
});

test.concurrent.for([
  [
    'a Retry-After date ignored',
    'no-date',
    'contention:retryAfter=3s,retryAfterAs=date',
    { own: ['retry-after-ignored'] },
  ],
  ['a Retry-After date waited out', '', 'contention:retryAfter=1s,retryAfterAs=date', {}],
  ['too few attempts', 'attempts=2', 'engine-error:times=2', { own: ['abandoned'] }],
  ['just enough attempts', 'attempts=3', 'engine-error:times=2', {}],
])("%s, under a scenario of one's own", async ([, traits, rule, found], context) => {
  const file = join(folderFor(context), 'own.json');
  writeFileSync(file, JSON.stringify({ faults: [rule] }));
  const report = await judged('check', only(file), clientWith(traits));
  expect(report.found).toEqual(found);
  expect(report.verdict).toBe(found.own ? 'fail' : 'pass');
});

test.concurrent('no timeout fails at a time limit that the user set, and a long pause is inconclusive', async () => {
  const flags = ['--time-limit', '5s', '--jobs', '3', ...only('hang', 'stall-body', 'engine-error')];
  const report = await judged('check', flags, clientWith('no-timeout pause=600000'));
  expect(report.found).toEqual({ hang: ['no-timeout'], 'stall-body': ['no-timeout'] });
  expect(report.last).toMatchObject({
    verdict: 'inconclusive',
    exitCode: null,
    doubts: [expect.stringContaining('--time-limit')],
  });
});

test.concurrent('a client that has timed out before is not said to lack a timeout', async (context) => {
  const file = join(folderFor(context), 'own.json');
  writeFileSync(file, JSON.stringify({ faults: ['hang:times=always'] }));
  const { found, warned } = await judged('check', ['--time-limit', '7s', ...only(file)], clientWith('attempts=9'));
  expect({ found, warned }).toEqual({ found: {}, warned: { own: ['still-retrying'] } });
});

test.concurrent('a refresh billed twice is shown alone, with a fix that applies to it', async () => {
  const { last } = await judged('check', only('settled-500'), clientWith('refresh new-refresh-key'));
  expect(last.findings.find(({ mistake }) => mistake === 'billed-twice')).toMatchObject({
    attempts: [{ route: 'refresh' }, { route: 'refresh' }],
    units: 1,
    fix: expect.stringContaining('only its key'),
  });
});

test.concurrent('a client whose attempts all time out is told of its timeout', async () => {
  const { last } = await judged('check', only('slow-engine'), clientWith('timeout=900 attempts=2'));
  expect(last.findings).toMatchObject([{ mistake: 'abandoned', fix: expect.stringContaining('longer timeout') }]);
});

test.concurrent('a hold that nothing releases is no fault of the client', async () => {
  expect((await judged('check', only('concurrent-twins'), clientWith('attempts=2'))).last).toMatchObject({
    verdict: 'inconclusive',
    findings: [],
    doubts: [expect.stringContaining('never released')],
  });
});
