import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cli, folderFor } from '../../support/cli.ts';
import { clientWith, judged, MODEL, only, script } from './support.ts';

vi.setConfig({ maxConcurrency: 4 });

test.concurrent('a 30 s timeout beats the default time limit', async () => {
  expect((await judged('check', only('hang'), clientWith('timeout=30000'))).notPassed).toEqual({});
});

test.concurrent('the model client passes every suite, which is the default, with nothing on standard error', async () => {
  const { exitCode, stdout, stderr } = await cli(['check', '--no-results', '--strict', '--jobs', '6', '--', ...MODEL]);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout.replace(/\s+/g, ' ')).toMatch(
    /✓ long-wait.*untrusted-certificate: it needs --https.*PASS Money and rows: no harm.* (\d+) of \1 trials passed/,
  );
});

test.concurrent.each([
  [{ no_proxy: '', NO_PROXY: '' }, '127.0.0.1,localhost 127.0.0.1,localhost'],
  [{ no_proxy: '', NO_PROXY: '.corp' }, '.corp,127.0.0.1,localhost .corp,127.0.0.1,localhost'],
  [{ no_proxy: '*', NO_PROXY: '' }, '* *'],
])('with %j and no guard, the client is kept from its own proxy', async (env, expected) => {
  const command = script('console.log(process.env.no_proxy, process.env.NO_PROXY)');
  const { stdout } = await cli(['check', '--json', '--include-output', '--reach', 'any', '--', ...command], { env });
  expect(JSON.parse(stdout).trials[0].output).toEqual([expected]);
});

test.concurrent('under sh -c, a client has time to clean up after SIGTERM', async (context) => {
  const file = join(folderFor(context), 'cleaned');
  const source = `process.on("SIGTERM", () => setTimeout(() => { fs.writeFileSync(process.argv[1], "yes"); process.exit() }, 300)); setInterval(() => {}, 99)`;
  await judged('check', ['--time-limit', '3s'], ['sh', '-c', `'${process.execPath}' -e '${source}' '${file}'; true`]);
  expect(readFileSync(file, 'utf8')).toBe('yes');
});

/** Sends one create. On every run but the first, it is kept from reading the first answer until it has timed out. */
const STARVED = `
  const isStarved = fs.existsSync(process.argv[1]);
  fs.writeFileSync(process.argv[1], '');
  const post = (onSent) => new Promise((resolve) => {
    const options = { method: 'POST', headers: { 'Idempotency-Key': 'k' } };
    const call = http.request(process.env.NORYO_BASE_URL + '/merchant/v1/enrichments', options, ({ statusCode }) => resolve(statusCode));
    call.on('error', () => setTimeout(resolve, 50, 0)).on('finish', () => onSent?.(call));
    call.end('{"descriptor":"LIDL","external_transaction_id":"a"}');
  });
  const starve = (call) => isStarved && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200) && call.destroy();
  post(starve).then((status) => status || post()).then((status) => process.exit(status === 200 ? 0 : 1));`;

test.concurrent('a client that is starved past an answer that was written is not failed for sending again', async (context) => {
  const command = [...script(STARVED), join(folderFor(context), 'has-run')];
  expect((await judged('check', ['--strict', ...only('refusal')], command)).last).toMatchObject({
    name: 'refusal',
    verdict: 'inconclusive',
    findings: [],
    doubts: [expect.stringContaining('too busy')],
  });
});

test.concurrent.each([
  ['verifies', {}, 'pass', []],
  ['does not verify', { NODE_TLS_REJECT_UNAUTHORIZED: '0' }, 'fail', ['certificate-unchecked']],
])('a client that %s the certificate', async (_title, env, verdict, mistakes) => {
  const flags = [
    '--https',
    ...only('untrusted-certificate'),
    ...Object.entries(env).flatMap((pair) => ['--env', pair.join('=')]),
  ];
  const { last } = await judged('check', flags, MODEL);
  expect({ ...last, findings: last.findings.map(({ mistake }) => mistake) }).toMatchObject({
    name: 'untrusted-certificate',
    verdict,
    findings: mistakes,
  });
});

test.concurrent('a client that does not trust the authority is told so', async () => {
  const { last } = await judged('check', ['--https'], ['env', '-u', 'NODE_EXTRA_CA_CERTS', ...MODEL]);
  expect(last).toMatchObject({
    verdict: 'inconclusive',
    doubts: [expect.stringContaining('did not trust the certificate')],
  });
});

test.concurrent('fuzz saves a script that check replays, a kill included', async (context) => {
  const out = join(folderFor(context), 'found.yaml');
  const command = clientWith('key-only');
  const report = await judged(
    'fuzz',
    ['--exhaustive', '--depth', '1', '--no-results', '--suite', 'recovery', '--jobs', '4', '--out', out],
    command,
  );
  expect(report).toMatchObject({ exitCode: 1, script: [{ fault: 'kill' }], savedAs: out, explored: { depth: 1 } });
  expect((await judged('check', only(out), command)).found).toEqual({ found: ['billed-twice'] });
});

test.concurrent.each([
  ['rows=20 lanes=20 pause=300', { stampede: ['no-jitter'] }],
  ['rows=20 lanes=20 pause=300 jitter', {}],
])('a crowd with %s is warned of %j', async (traits, warned) => {
  const report = await judged('check', only('stampede'), clientWith(traits));
  expect([report.notPassed, report.skipReasons, report.warned]).toEqual([{}, {}, warned]);
});

test.concurrent('--recover may fail for as long as a paused copy holds its lock', async () => {
  const lock = '$NORYO_SIM_STATE_DIR/lock';
  const flags = [...only('paused-replica'), '--no-results', '--recover', `flock --wait 4 ${lock} true`];
  const { exitCode } = await judged('check', flags, ['sh', '-c', `flock ${lock} "$@"`, 'sh', ...MODEL]);
  expect(exitCode).toBe(0);
});
