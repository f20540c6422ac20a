import { expect, test } from 'vitest';
import { cli, scratchFolder } from '../../support/cli.ts';

async function check(file, ...flags) {
  const cwd = scratchFolder();
  await cli(['workshop', 'init', cwd]);
  const { exitCode, stdout } = await cli(['check', '--json', '--jobs', '4', ...flags, '--', process.execPath, file], {
    cwd,
  });
  const { trials } = JSON.parse(stdout);
  return { exitCode, trials: Object.fromEntries(trials.map((trial) => [trial.name, trial])) };
}

test('the exercise passes happy-path, and fails check with billed-twice', async () => {
  const { exitCode, trials } = await check('client.mjs', '--scenario', 'settled-500');
  expect(trials['happy-path'].verdict).toBe('pass');
  expect(trials['settled-500'].findings).toContainEqual(expect.objectContaining({ mistake: 'billed-twice', units: 1 }));
  expect(exitCode).toBe(1);
});

test('the solution passes all sixteen trials with --strict', { timeout: 180_000 }, async () => {
  const { exitCode, trials } = await check('solution.mjs', '--strict');
  expect(Object.values(trials).map(({ verdict }) => verdict)).toEqual(Array(16).fill('pass'));
  expect(exitCode).toBe(0);
});
