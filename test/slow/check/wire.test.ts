// Clients that were written for other shapes, as real processes, through the built command.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { cli, folderFor, ROOT, serve } from '../../support/cli.ts';
import { judged, only, workerWith } from './support.ts';

const wireOf = (name) => join(ROOT, `test/fixtures/wires/${name}.yaml`);
const RESULTS = ['--results', shellLine(workerWith('results'))];

// A wire changes how a create, a refresh and a refusal are read, and what a stored row is held against.
const TRIALS = [
  'reimport',
  'settled-500',
  'contention',
  'refusal',
  'blackout',
  'killed-after-billing',
  'empty-refresh',
  'one-refused',
  'partial-result',
  'trickle-body',
];

test.concurrent.each(['nested', 'by-transaction'])(
  'a %s client passes with its wire, and is led to it without',
  async (name) => {
    const command = workerWith(`refresh rows=2 shape=${name}`);
    const { notPassed, exitCode, trials } = await judged(
      'check',
      ['--wire', wireOf(name), ...only(...TRIALS), '--strict', '--jobs', '4', ...RESULTS],
      command,
    );
    expect([notPassed, exitCode, trials.length]).toEqual([{}, 0, 1 + TRIALS.length]);
    const without = await cli(['check', '--', ...command]);
    expect([without.exitCode, without.stdout.replace(/\s+/g, ' ')]).toEqual([
      1,
      expect.stringMatching(/is a guess\. Run noryo-sim wire/),
    ]);
  },
);

test('a config may name a wire, or hold one, and its errors have their line', async (context) => {
  const config = join(folderFor(context), 'check.yaml');
  const run = (wire) => {
    writeFileSync(config, `strict: true\nwire: ${wire}`);
    return cli(['check', '--config', config, ...only('settled-500'), '--', ...workerWith('refresh shape=nested')]);
  };
  expect((await run(wireOf('nested'))).exitCode).toBe(0);
  expect((await run(`\n${readFileSync(wireOf('nested'), 'utf8').replace(/^/gm, '  ')}`)).exitCode).toBe(0);
  expect(await run('\n  result:\n    a: "{idd}"')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('check.yaml:4: wire: result.a: unknown placeholder'),
  });
});

test('serve and openapi take one, such as that which `wire` prints', async (context) => {
  const { create, nextLine } = await serve(['--wire', wireOf('nested')]);
  expect(await create({ key: 'k' })).toMatchObject({ status: 201, json: { data: { outcome: 'matched' } } });
  expect(JSON.stringify(await nextLine())).toContain('201');
  const file = join(folderFor(context), 'wire.yaml');
  writeFileSync(file, (await cli(['wire'])).stdout.replace('createdStatus: 200', 'createdStatus: 202'));
  const { paths } = JSON.parse((await cli(['openapi', '--wire', file])).stdout);
  expect(Object.keys(paths['/merchant/v1/enrichments'].post.responses)).toContain('202');
});
