import { once } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BIN, scratchFolder, serve } from '../../support/cli.ts';
import { client } from '../../support/simulator.ts';

/** Serves with no file allowed past so many blocks of 512 bytes. Unlike a small disk, this needs no root. */
function serveWithin(blocks, db) {
  const command = [process.execPath, BIN, '--port', '0', '--json', '--quiet', '--db', db];
  const child = execa('sh', ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', ...command], { reject: false });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

describe.skipIf(process.platform === 'win32')('on a full disk', () => {
  // The limits differ by a few pages, so that the write fails at different places in a settlement.
  test.each([
    [400, 'SIGKILL'],
    [424, 'SIGTERM'],
    [448, 'SIGKILL'],
  ])('a call is told so and nothing of it is stored (%i blocks, then %s)', async (blocks, signal) => {
    const db = join(scratchFolder(), 'noryo.db');
    const child = serveWithin(blocks, db);
    const full = client(JSON.parse((await once(child.stdout, 'data'))[0]));
    const calls = Array.from({ length: 20 }, (_, index) => ({ key: `k${index}`, id: `tx-${index}` }));
    const answers = [];
    for (const call of calls) answers.push(await full.create(call));

    const settled = answers.filter(({ status }) => status === 200).length;
    expect(answers.at(-1).json).toMatchObject({
      status: 500,
      code: 'simulator_error',
      detail: expect.stringContaining('Free some disk space'),
    });
    expect(await full.create(calls[0])).toMatchObject({ replayed: true, body: answers[0].body });
    for (const list of ['ledger', 'keys', 'transactions']) {
      expect((await full.control('GET', `/${list}`)).json.total).toBe(settled);
    }
    child.kill(signal);
    expect((await child).stderr).toMatch(/^(error: noryo-sim could not write to its database .*\n?)+$/);

    const roomy = await serve(['--db', db]);
    for (const [index, call] of calls.entries()) {
      const { status, body } = answers[index];
      const expected = status === 200 ? { replayed: true, body } : { replayed: false, json: { units: 1 } };
      expect(await roomy.create(call)).toMatchObject(expected);
    }
    expect(await roomy.units()).toBe(calls.length);
  });

  test('a new database is refused, and its name can be used once there is room', async () => {
    const db = join(scratchFolder(), 'noryo.db');
    expect(await serveWithin(16, db)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/^error: cannot use the database .*Free some disk space.*$/),
    });
    expect((await (await serve(['--db', db])).create({ key: 'k' })).status).toBe(200);
  });
});
