import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cli, folderFor } from '../../support/cli.ts';
import { clientWith, judged, only, script } from './support.ts';

vi.setConfig({ maxConcurrency: 3 });

test.concurrent.each([
  [['--', 'no-such-program'], 'cannot start "no-such-program": no such program'],
  [['--', 'node client.js'], 'without a shell'],
  [['--', 'DEBUG=1', 'node'], 'put env before'],
  [['--', ''], 'the command is empty'],
  [[], "missing required argument 'command'"],
  [['--scenario', 'hnag', '--', 'node'], 'Did you mean "hang"?'],
  [['--allow', 'nothing', '--', 'node'], '--allow: unknown mistake'],
  [['--time-limit', '5', '--', 'node'], '--time-limit: 5 has no unit'],
  [['--junit', '.', '--', 'node'], '--junit: cannot write'],
  [['--before', 'echo oops; exit 4', '--', 'node'], /--before: .* exited 4.*\n +oops/],
])('check %j exits 2 and says why', async (args, message) => {
  const { exitCode, stdout, stderr } = await cli(['check', ...args]);
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(stderr).toMatch(message);
});

test.concurrent.each([
  ['never calls', '', 'NORYO_BASE_URL'],
  [
    'calls a wrong path',
    "fetch(process.env.NORYO_BASE_URL + '/v1/enrich', { method: 'POST' })",
    'POST /v1/enrich: wrong path',
  ],
  [
    'calls a wrong path for ever',
    "(async () => { for (;;) await (await fetch(process.env.NORYO_BASE_URL, { method: 'POST' })).text() })()",
    'POST /: wrong path',
  ],
])('a command that %s is inconclusive, with a hint', async (_title, source, hint) => {
  expect(await judged('check', [], script(source))).toMatchObject({
    exitCode: 3,
    trials: [{ doubts: [expect.stringContaining(hint)] }],
  });
});

test.concurrent('a command that fails before any call has its error shown', async () => {
  const { stdout } = await cli(['check', '--', process.execPath, 'no-such-file.mjs']);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/The command failed, with exit code 1.*Cannot find module/);
});

test.concurrent('a client that remembers its work is told of --before', async (context) => {
  const report = await judged('check', only('hang'), clientWith(`state=${join(folderFor(context), 'done')}`));
  expect(report).toMatchObject({ exitCode: 3, last: { doubts: [expect.stringContaining('--before')] } });
});

test.concurrent('the command gets its words as typed, with no shell, and the URL of --port', async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  const command = [
    ...script('console.log(process.env.NORYO_BASE_URL, process.env.NORYO_API_KEY, ...process.argv.slice(1))'),
    '$HOME;*',
    '--JOBS',
  ];
  const { last } = await judged('check', ['--port', String(port)], command);
  expect(last.output).toEqual([`http://127.0.0.1:${port} sim_test_default $HOME;* --JOBS`]);
});

test.concurrent('each mistake is explained once, within 80 columns, and its rerun line works', async () => {
  const command = clientWith("new-key key-only it's");
  const { stdout } = await cli(['check', ...only('drop-request', 'drop-response'), '--', ...command]);
  expect(stdout).toMatch(/✗ drop-response +fail +2 +2 .* billed-twice\n/);
  expect(stdout.match(/^✗ \S+ {2}.*/gm)).toEqual(['✗ billed-twice  error', '✗ key-changed  error']);
  expect(stdout).toMatch(
    /connection reset +settled[\s\S]*cost +1 unit\n +rows +"SHOP 0"\n +cause [\s\S]*trials +drop-response\n +output +attempt 1/,
  );
  expect(stdout.split('\n').filter((line) => line.length > 79)).toEqual([]);

  const [, rerun] = /rerun +(.*)/.exec(stdout);
  const again = await cli([
    'check',
    ...rerun.match(/--scenario \S+|--seed \d+/g).flatMap((flag) => flag.split(' ')),
    '--',
    ...command,
  ]);
  expect(again.stdout).toMatch(/✗ drop-response[\s\S]*1 of 2 trials failed/);
});

test.concurrent('output is kept to a tail, and stays text in the terminal and in XML', async (context) => {
  const junit = join(folderFor(context), 'reports/junit.xml');
  const source = "console.log('first\\n' + 'x'.repeat(2e7)); console.log('\\x1b[2J\\x1b]0;t\\x07<b>&]]>\\0\\uffff')";
  const { stdout } = await cli(['check', '--verbose', '--include-output', '--junit', junit, '--', ...script(source)]);
  const xml = readFileSync(junit, 'utf8');
  expect(stdout).toContain('│ <b>&]]>\\x00\\uffff');
  expect(stdout).not.toContain('│ first');
  expect(xml).toContain('&lt;b&gt;&amp;]]&gt;\\x00\\uffff</system-out>');
  expect(xml).toMatch(/tests="\d+" failures="0" errors="1" skipped="[1-9]\d*"/);
  for (const text of [stdout, xml]) {
    expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    expect(text.length).toBeLessThan(20_000);
  }
});

test.concurrent('JUnit names the mistakes of a failed trial', async (context) => {
  const junit = join(folderFor(context), 'junit.xml');
  await judged('check', ['--junit', junit, ...only('settled-500')], clientWith('timestamp'));
  expect(readFileSync(junit, 'utf8')).toMatch(
    /name="settled-500"[^>]*><failure type="fail" message="body-changed">.*&quot;sent_at&quot;/,
  );
});

/** A command that ignores SIGTERM, as does its child. The child holds a connection open for as long as it lives. */
async function stubbornTree({ onTestFinished }, { detached = false, parentStays = true }) {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const stay = "process.on('SIGTERM', () => {}); setTimeout(() => process.exit(), 90000);";
  const child = `${stay} require('net').connect(${server.address().port}, '127.0.0.1', () => console.log('up'))`;
  const parent = `${stay} require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(child)}], { detached: ${detached} })
    .stdout.on('data', () => ${parentStays} || process.exit())`;
  const born = once(server, 'connection');
  const died = born.then(
    ([socket]) =>
      new Promise((resolve) =>
        socket
          .on('error', () => {})
          .on('close', resolve)
          .resume(),
      ),
  );
  return { command: script(parent), born, died };
}

test.concurrent('the whole process tree ends at the time limit', async (context) => {
  const { command, died } = await stubbornTree(context, {});
  expect(await judged('check', ['--time-limit', '4s'], command)).toMatchObject({
    exitCode: 3,
    last: { exitCode: null },
  });
  await died;
});

test.concurrent('the whole process tree ends on Ctrl-C, even a child in a group of its own', async (context) => {
  const hasPs = ['/bin/ps', '/usr/bin/ps'].some((path) => existsSync(path));
  const { command, born, died } = await stubbornTree(context, { detached: hasPs });
  const running = cli(['check', '--', ...command]);
  await born;
  running.kill('SIGINT');
  expect(await running).toMatchObject({ exitCode: 130, stderr: 'Interrupted.' });
  await died;
});

test.concurrent('a child that the command leaves behind does not reach the next trial', async (context) => {
  const { command, died } = await stubbornTree(context, { parentStays: false });
  expect((await judged('check', [], command)).last.exitCode).toBe(0);
  await died;
});
