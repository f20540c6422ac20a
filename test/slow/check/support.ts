import { join } from 'node:path';
import { summarised } from '../../check/in-process.ts';
import { cli, ROOT } from '../../support/cli.ts';

export const MODEL = [process.execPath, join(ROOT, 'examples/clients/fetch.mjs')];

/** The command of a client with these traits and flaws. See test/check/programs/client.mjs. */
export const clientWith = (traits) => [
  process.execPath,
  join(ROOT, 'test/check/programs/main.mjs'),
  'client',
  ...traits.split(' ').filter(Boolean),
];
export const script = (source) => [process.execPath, '-e', source];
export const only = (...trials) => trials.flatMap((trial) => ['--scenario', trial]);

/** Runs `check` or `fuzz` with `--json`. */
export async function judged(verb, flags, command) {
  const { stdout, stderr, exitCode } = await cli([verb, '--json', ...flags, '--', ...command]);
  if (stdout === '') throw new Error(stderr);
  return { ...summarised(JSON.parse(stdout)), exitCode };
}
