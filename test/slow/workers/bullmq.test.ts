import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderFor } from '../../support/cli.ts';
import { judged } from '../check/support.ts';

const hasRedis = !(await execa('redis-server', ['--version'], { reject: false })).failed;

/** A server of the test's own, on a socket in `folder`. */
async function startRedis(folder, { onTestFinished }) {
  const socket = join(folder, 'redis.sock');
  const server = execa('redis-server', ['--port', '0', '--unixsocket', socket, '--save', ''], { reject: false });
  onTestFinished(async () => {
    server.kill('SIGKILL');
    await server;
  });
  for await (const line of createInterface({ input: server.stdout }))
    if (/ready to accept connections/i.test(line)) return socket;
  throw new Error('Redis did not start');
}

async function checkApp(keys, context) {
  const folder = folderFor(context);
  const config = {
    service: `node bullmq-app.mjs work ${keys}`,
    command: 'node bullmq-app.mjs enqueue',
    results: 'node bullmq-app.mjs results',
    cwd: import.meta.dirname,
    env: { REDIS_SOCKET: await startRedis(folder, context) },
    scenario: ['killed-after-billing'],
    'expect-units': 2,
    strict: true,
  };
  writeFileSync(join(folder, 'check.json'), JSON.stringify(config));
  return judged('check', ['--config', join(folder, 'check.json')], []);
}

test.skipIf(!hasRedis).concurrent('BullMQ redelivers a killed job, and keys made from it pass', async (context) => {
  expect(await checkApp('derived', context)).toMatchObject({
    exitCode: 0,
    last: { name: 'killed-after-billing', units: 2, output: expect.arrayContaining(['tx-1 stalled']) },
  });
});

test.skipIf(!hasRedis).concurrent('a BullMQ handler with a random key pays twice for its refresh', async (context) => {
  const { exitCode, last } = await checkApp('random', context);
  expect({ exitCode, units: last.units }).toEqual({ exitCode: 1, units: 3 });
  expect(last.output).toContain('tx-1 stalled');
  expect(last.findings.map(({ mistake }) => mistake)).toContain('billed-twice');
});
