import { execa } from 'execa';
import { expect, test } from 'vitest';
import { cli, scratchFile, serve } from '../../support/cli.ts';
import { CREATE, simulator } from '../../support/simulator.ts';

const hasCurl = (await execa('curl', ['--version'], { reject: false })).exitCode === 0;

test.each(['SIGINT', 'SIGTERM'])('%s ends the process, even with hung, held and delayed attempts', async (signal) => {
  const server = await serve(['--fault', 'slow-response:delay=1h', 'hang', 'hold']);
  const answers = Promise.all(['a', 'b', 'c'].map((key) => server.create({ key })));
  await expect.poll(async () => (await server.control('GET', '/attempts')).json.total, { timeout: 30_000 }).toBe(3);
  server.child.kill(signal);
  expect((await server.child).exitCode).toBe(0);
  expect((await answers).map(({ ending }) => ending)).toEqual(Array(3).fill('dead-connection'));
});

test('flags, faults and settings work as people type and save them', async () => {
  const settings = scratchFile('settings.yaml', '\ufeff# mine\r\n\r\nRetry_After: 7 s\r\n');
  const server = await serve(['--SEED=3', '--no_ui', '--Settings', settings, '--fault', 'Contention: Times = 2 ,']);
  expect(server.listening.seed).toBe(3);
  expect((await server.create({ key: 'k' })).headers['retry-after']).toBe('7');
  expect((await server.control('GET', '/faults')).json.faults).toMatchObject([{ fault: 'contention', times: 2 }]);
});

test('beyond loopback it generates a control token and shows it, unless the environment has one', async () => {
  const server = await serve(['--host', '0.0.0.0']);
  const status = async (credential) => (await server.control('GET', '/ledger', undefined, { credential })).status;
  expect([await status(null), await status(server.listening.controlToken)]).toEqual([401, 200]);

  const env = { NORYO_SIM_CONTROL_TOKEN: 'secret' };
  const { listening, url } = await serve(['--host', '0.0.0.0'], { env });
  expect(listening).not.toHaveProperty('controlToken');
  expect([
    (await cli(['reset', '--url', url])).exitCode,
    (await cli(['reset', '--url', url], { env })).exitCode,
  ]).toEqual([2, 0]);
});

test.each([
  [['--fault', 'setled-500'], 'Did you mean "settled-500"?'],
  [['--fault', 'slow-engine:delay=3'], '--fault "slow-engine:delay=3": delay: 3 has no unit'],
  [['--fault', 'hang,cut-body'], 'give one fault'],
  [['--scenario', 'outag'], 'Did you mean "outage"?'],
  [['--settings', 'missing.yaml'], 'cannot read missing.yaml: there is no such file'],
  [['--prot', '1'], 'Did you mean --port?'],
  [['--port', '70000'], '--port: expected a whole number from 0 to 65535'],
  [['--db', ''], '--db: the value is empty'],
  [['lsit'], 'Did you mean "list"?'],
])('%j exits 2 with the cause and no stack trace', async (args, cause) => {
  const { exitCode, stderr, stdout } = await cli(args);
  expect({ exitCode, stdout, stderr }).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringContaining(cause) });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('a misspelt setting exits 2 with its file, line and nearest name', async () => {
  const file = scratchFile('settings.json', '{\n\t"retryAfter": "1s",\n\t"engineBond": "1s"\n}');
  const stderr = `error: ${file}:3: unknown field "engineBond". Did you mean "engineBound"?`;
  expect(await cli(['--settings', file])).toMatchObject({ exitCode: 2, stderr });
});

test('a port in use exits 2', async () => {
  const { port } = new URL((await simulator()).url);
  expect(await cli(['--port', port])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('the port is in use'),
  });
});

test.skipIf(!hasCurl).each([
  [56, { fault: 'drop-response' }],
  [56, { fault: 'drop-request' }],
  [52, { fault: 'drop-response', close: 'clean' }],
  [18, { fault: 'cut-body' }],
  [28, { fault: 'hang' }],
  [28, { fault: 'stall-body' }],
])('curl exits %i on %j', async (exitCode, rule) => {
  const sim = await simulator({ faults: [rule] });
  const call = ['--noproxy', '*', '-H', 'Idempotency-Key: k', '-d', '{"descriptor":"X"}', sim.url + CREATE];
  const curl = await execa('curl', ['--max-time', exitCode === 28 ? '0.5' : '30', ...call], { reject: false });
  expect(curl.exitCode).toBe(exitCode);
});
