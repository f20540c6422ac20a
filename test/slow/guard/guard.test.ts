import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { BIN, folderFor, OWN_SESSION } from '../../support/cli.ts';
import { MODEL, only, script } from '../check/support.ts';
import { PYTHON, works } from '../crash/servers.ts';

vi.setConfig({ maxConcurrency: 2 });

const PRODUCTION = 'http://192.0.2.7:8080/';
const SOURCES = {
  'call.go': `package main\nimport "net/http"\nfunc main() { (&http.Client{Transport: &http.Transport{}}).Get("${PRODUCTION}") }`,
  'Call.java': `class Call { public static void main(String[] a) throws Exception { new java.net.Socket("192.0.2.7", 8080).getOutputStream().write(1); } }`,
};
/** None of these heeds a proxy. */
const DIRECT = {
  Node: script(`require('net').connect(8080, '192.0.2.7').end('a').resume()`),
  Python: [PYTHON, '-c', 'import socket; socket.create_connection(("192.0.2.7", 8080)).send(b"a")'],
  Go: ['go', 'run', 'call.go'],
  Java: ['java', '-XX:TieredStopAtLevel=1', 'Call.java'],
  curl: ['sh', '-c', `curl -s --noproxy '*' ${PRODUCTION}; ${shellLine(MODEL)}`],
};

async function checkInNamespace(context, flags, command, env = {}) {
  const cwd = folderFor(context);
  for (const [name, source] of Object.entries(SOURCES)) writeFileSync(join(cwd, name), source);
  const words = [
    process.execPath,
    join(import.meta.dirname, 'in-namespace.mjs'),
    BIN,
    'check',
    ...flags,
    '--',
    ...command,
  ];
  return JSON.parse((await execa('unshare', ['-rn', ...words], { cwd, env, ...OWN_SESSION })).stdout);
}

describe.runIf(await works('unshare', '-rn', 'ip', 'link')).concurrent('a client that is aimed at production', () => {
  test.for(Object.entries(DIRECT))(
    'in %s sends no byte, and with --reach gets through',
    async ([, command], context) => {
      expect(await checkInNamespace(context, only('happy-path'), command)).toMatchObject({
        exitCode: 2,
        bytes: 0,
        said: expect.stringMatching(/connect to 192.0.2.7:8080.*real, billed API.*--reach 192.0.2.7:8080/),
      });
      const reaching = await checkInNamespace(context, [...only('happy-path'), '--reach', '192.0.2.7:8080'], command);
      expect(reaching.bytes).toBeGreaterThan(0);
    },
  );

  test('is refused by the proxy in every trial, whatever no_proxy said, and the host is named once', async (context) => {
    const command = ['sh', '-c', `curl -s ${PRODUCTION}; ${shellLine(MODEL)}`];
    const { said, ...rest } = await checkInNamespace(context, only('settled-500'), command, { no_proxy: '*' });
    expect([rest, said.match(/tried to call \S+/g)]).toEqual([
      { exitCode: 0, bytes: 0 },
      ['tried to call 192.0.2.7:8080,'],
    ]);
  });

  test('is told first that it may be calling the real API', async (context) => {
    const { said, exitCode } = await checkInNamespace(context, only('happy-path'), ['curl', '-s', PRODUCTION]);
    expect([exitCode, said]).toEqual([
      3,
      expect.stringMatching(/inconclusive The client may be calling the real, billed/),
    ]);
  });

  test.for([
    ['a URL of --env', ['--env', `HOOK=${PRODUCTION}`], 0, true],
    ['--reach any', ['--reach', 'any'], 0, true],
    ['another port of --reach', ['--reach', '192.0.2.7:8081'], 2, false],
    ['a shell line, which is not guarded', ['--before', `curl -s --noproxy '*' ${PRODUCTION}`], 2, true],
  ])('with %s', async ([, flags, exitCode, isReached], context) => {
    const result = await checkInNamespace(context, [...only('happy-path'), ...flags], DIRECT.curl);
    expect([result.exitCode, result.bytes > 0]).toEqual([exitCode, isReached]);
  });
});
