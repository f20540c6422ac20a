import { expect, test, vi } from 'vitest';
import { checked, client } from './in-process.ts';

vi.setConfig({ maxConcurrency: 16 });

// The twin is the same client without the last of its traits.
test.concurrent.each([
  ['a new key on each attempt', 'new-key', 'settled-500', ['key-changed']],
  ['a new key and no id', 'key-only new-key', 'settled-500', ['billed-twice']],
  ['a timestamp in the body', 'timestamp', 'settled-500', ['body-changed']],
  ['Retry-After read as milliseconds', 'milliseconds', 'contention', ['retry-after-ignored']],
  ['one timeout signal for all attempts', 'one-signal', 'hang', ['never-retried']],
  ['a consumed body stream that throws', 'stream', 'engine-error', ['never-retried']],
  ['a consumed body stream that sends nothing', 'drained', 'engine-error', ['body-changed']],
  ['a loop with no end', 'attempts=Infinity', 'outage', ['unbounded-retries']],
  ['a loop with no end and no steady key', 'key-only new-key attempts=Infinity', 'outage', ['unbounded-retries']],
  [
    'a key-only batch that restarts from the top',
    'key-only rows=4 restart attempts=1',
    'engine-error',
    ['key-changed', 'billed-twice'],
  ],
  ['a key-only loop, run again after a blackout', 'key-only', 'blackout', ['billed-twice']],
  ['a key-only client that imports a statement again', 'key-only', 'reimport', ['billed-twice']],
  ['exit 0 in an outage', 'exit-0', 'outage', ['false-success']],
  ['exit 0 in an outage, with rows not yet tried', 'stops rows=4 exit-0', 'outage', ['false-success']],
  ['exit 0 when told to wait an hour', 'gives-up-at-long-wait exit-0', 'long-wait', ['false-success']],
  ['exit 0 with no result', 'exit-0 attempts=1', 'settled-500', ['false-success']],
  ['a replay taken for an error', 'fears-replay', 'drop-response', ['result-lost']],
  ['a create with no retry, beside a sound refresh', 'refresh attempts=1', 'settled-500', ['never-retried']],
  ['a refresh with no retry, in a batch', 'rows=2 refresh refresh-attempts=1', 'settled-500', ['never-retried']],
  ['a batch that ends at its first retry', 'rows=10 stray-break', 'settled-500', ['false-success']],
  ['the same, with equal rows', 'rows=4 identical stray-break', 'engine-error', ['false-success']],
  ['the same, with other inputs on each run', 'rows=4 dated stray-break', 'engine-error', ['false-success']],
  ['one count of retries for the whole batch', 'rows=6 shared-count', 'flaky', ['never-retried']],
  ['a 429 taken as final', 'final-429', 'rate-limit', ['never-retried']],
  ['a long Retry-After cut short', 'cap=1000', 'long-wait', ['retry-after-ignored']],
  ['a page taken for a result', 'any-200', 'html-200', ['false-success']],
  ['a refused connection swallowed', 'swallows-refused', 'connection-refused', ['false-success']],
])('%s fails, and its twin passes', async (_title, traits, trial, mistakes) => {
  const twin = traits.split(' ').slice(0, -1).join(' ');
  const [flawed, sound] = await Promise.all([traits, twin].map((words) => checked(trial, client(words))));
  expect({ verdict: flawed.verdict, found: flawed.found }).toEqual({ verdict: 'fail', found: { [trial]: mistakes } });
  expect(sound.notPassed).toEqual({});
});

// These rest on our assumptions alone.
test.concurrent.each([
  ['a retried 409', 'retry-4xx', 'refusal', 'retried-refusal'],
  ['twins that retry a 409', 'twins retry-4xx', 'refusal', 'retried-refusal'],
  ['a 409 retried under new keys', 'rotate retry-4xx', 'refusal', 'retried-refusal'],
  ['a refused refresh retried under new keys', 'refresh rotate retry-4xx', 'refusal', 'retried-refusal'],
  ['a Retry-After date ignored', 'no-date', 'retry-after-date', 'retry-after-ignored'],
])('%s is a warning, which fails only --strict, and its twin has none', async (_title, traits, trial, mistake) => {
  const twin = traits.split(' ').slice(0, -1).join(' ');
  const [lenient, strict, sound] = await Promise.all([
    checked(trial, client(traits)),
    ...[traits, twin].map((words) => checked(trial, { ...client(words), strict: true })),
  ]);
  expect([lenient.verdict, strict.verdict, sound.verdict]).toEqual(['pass', 'fail', 'pass']);
  expect(lenient.warned).toEqual({ [trial]: [mistake] });
});

test.concurrent.each([
  ['a batch with ids that restarts', 'rows=4 restart', 'blackout'],
  ['as many attempts as are allowed', 'attempts=15', 'outage'],
  ['more attempts, once they are allowed', 'attempts=16', 'outage', { maxAttempts: 16 }],
  ['a refresh that is billed again three weeks later', 'refresh', 'reimport'],
  ['a refresh that a replayed create makes needless', 'refresh=if-fresh', 'settled-500'],
  ['a batch that skips a refused row', 'rows=2 refresh skip-refused', 'refusal'],
  ['a waived mistake', 'timestamp', 'settled-500', { allow: ['body-changed'] }],
  ['stopping when told to wait an hour', 'gives-up-at-long-wait', 'long-wait'],
  ['giving up at a closed port, to be run again', 'attempts=1', 'connection-refused'],
])('%s passes', async (_title, traits, trial, options = {}) => {
  const report = await checked(trial, { ...client(traits), ...options });
  expect({ notPassed: report.notPassed, warned: report.warned }).toEqual({ notPassed: {}, warned: {} });
});

test.concurrent.each([
  ['too few attempts', 'attempts=2', ['engine-error:times=2'], ['abandoned']],
  ['just enough attempts', 'attempts=3', ['engine-error:times=2'], []],
  [
    'no retry, under a harmless delay',
    'attempts=1',
    ['slow-request:delay=1ms,times=always', 'settled-500'],
    ['never-retried'],
  ],
  [
    'no retry of a hang, under a harmless delay',
    'attempts=1',
    ['slow-request:delay=1ms,times=always', 'hang'],
    ['never-retried'],
  ],
  ['no retry of a 500 that a retry would not meet', 'attempts=1', ['settled-500:times=always'], ['never-retried']],
  ['no retry of a 500 that every retry would meet', 'attempts=1', ['unsettled-500:times=always'], []],
  ['no retry of a delay that always outlasts it', 'attempts=1', ['slow-response:delay=9s,times=always'], []],
  [
    'exit 0 with a row that one retry would have got',
    'attempts=1 rows=2 exit-0',
    ['settled-500', 'engine-error:times=always,match.descriptor=SHOP 1'],
    ['false-success'],
  ],
  ['stopping at a wait of 61 s', 'attempts=1', ['contention:retryAfter=61s'], []],
  ['stopping at a wait of 60 s', 'attempts=1', ['contention:retryAfter=60s'], ['never-retried']],
  ['stopping at a long wait after a retry', 'gives-up-at-long-wait', ['engine-error', 'contention:retryAfter=1h'], []],
  [
    'a row dropped before another is told to wait',
    'attempts=1 rows=2',
    ['engine-error', 'contention:retryAfter=1h'],
    ['never-retried'],
  ],
  ['a quota that is obeyed', 'rows=6 lanes=6', ['rate-limit:limit=4/s'], []],
])("%s, under a scenario of one's own", async (_title, traits, rules, mistakes) => {
  const { verdict, found } = await checked(rules, client(traits));
  expect({ verdict, found: found.own ?? [] }).toEqual({
    verdict: mistakes.length > 0 ? 'fail' : 'pass',
    found: mistakes,
  });
});

test.concurrent('one constant key for all rows fails happy-path, and nothing else runs', async () => {
  const report = await checked('basic', client('constant-key key-only rows=20'));
  expect(report).toMatchObject({
    found: { 'happy-path': ['key-reused'] },
    trials: { length: 1 },
    skipped: { length: 15 },
  });
});

test.concurrent.each([
  ['rows=3 identical id-from-fields', ['work-skipped'], /hash of its fields/],
  ['rows=2', ['work-skipped'], /every row is sent/],
  ['rows=3 key-only pays-twice', ['billed-twice'], /Send each transaction once/],
])('with three units expected, %s fails happy-path', async (traits, mistakes, fix) => {
  const { found, finding } = await checked('happy-path', { ...client(traits), expectedUnits: 3 });
  expect(found).toEqual({ 'happy-path': mistakes });
  expect(finding(mistakes[0]).fix).toMatch(fix);
  expect((await checked('happy-path', { ...client('rows=3 identical'), expectedUnits: 3 })).verdict).toBe('pass');
});

test.concurrent('no timeout fails at a time limit that the user set, and a long pause is inconclusive', async () => {
  const report = await checked('hang stall-body engine-error', {
    ...client('no-timeout pause=600000'),
    timeLimitMs: 3000,
  });
  expect(report.found).toEqual({ hang: ['no-timeout'], 'stall-body': ['no-timeout'] });
  expect(report.trials[1].findings[0]).toMatchObject({
    message: expect.stringContaining('for an answer'),
    fix: expect.stringContaining('longer than the limit'),
  });
  expect(report.trials[2].findings[0].message).toContain('the rest of its body');
  expect(report.last).toMatchObject({
    verdict: 'inconclusive',
    exitCode: null,
    doubts: [expect.stringContaining('--time-limit')],
  });
});

test.concurrent('a client that has timed out before is not said to lack a timeout', async () => {
  const { found, warned } = await checked(['hang:times=always'], { ...client('attempts=9'), timeLimitMs: 5000 });
  expect({ found, warned }).toEqual({ found: {}, warned: {} });
});

test.concurrent('a refresh billed twice is shown alone, with a fix that applies to it', async () => {
  const { finding } = await checked('settled-500', client('rows=3 refresh new-refresh-key'));
  expect(finding('billed-twice')).toMatchObject({
    attempts: [{ route: 'refresh' }, { route: 'refresh' }],
    units: 1,
    fix: expect.stringContaining('only its key'),
  });
});

test.concurrent.each([
  ['timeout=900 attempts=2', ['slow-engine'], /longer timeout/],
  ['attempts=2', ['engine-error:times=2'], /unread bodies/],
  ['attempts=1', ['engine-error'], /unread bodies/],
  ['attempts=1', ['gateway-error'], /HTML error page is not JSON/],
  ['rows=4 shared-count', ['engine-error:per=operation'], /its own count of attempts/],
  ['attempts=1', ['rate-limit'], /429 is the one 4xx/],
])('the advice to %s under %s names its likely cause', async (traits, rules, fix) => {
  expect((await checked(rules, client(traits))).last.findings).toMatchObject([{ fix: expect.stringMatching(fix) }]);
});

test.concurrent('seven double bills cost seven units', async () => {
  const rules = Array.from({ length: 7 }, (_, row) => `settled-500:match.descriptor=SHOP ${row}`);
  const report = await checked(rules, client('rows=10 key-only new-key'));
  expect(report).toMatchObject({
    wastedUnits: 7,
    last: { units: 17, wastedUnits: 7 },
    found: { own: ['billed-twice'] },
  });
});

test.concurrent('a hold that nothing releases is no fault of the client', async () => {
  expect((await checked('concurrent-twins', client('attempts=2 timeout=900'))).last).toMatchObject({
    verdict: 'inconclusive',
    findings: [],
    doubts: [expect.stringContaining('never released')],
  });
});
