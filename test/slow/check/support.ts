import { join } from 'node:path';
import { summarised } from '../../check/in-process.ts';
import { cli, ROOT } from '../../support/cli.ts';

export const MODEL = [process.execPath, join(ROOT, 'examples/clients/fetch.mjs')];

const programWith = (name) => (traits) => [
  process.execPath,
  join(ROOT, 'test/check/programs/main.mjs'),
  name,
  ...traits.split(' ').filter(Boolean),
];
/** The command of a client or a worker with these traits and flaws. See test/check/programs/. */
export const [clientWith, workerWith] = ['client', 'worker'].map(programWith);
export const script = (source) => [process.execPath, '-e', source];
export const only = (...trials) => trials.flatMap((trial) => ['--scenario', trial]);

/** Runs `check` or `fuzz` with `--json`. */
export async function judged(verb, flags, command) {
  const { stdout, stderr, exitCode } = await cli([verb, '--json', '--include-output', ...flags, '--', ...command]);
  if (stdout === '') throw new Error(stderr);
  return { ...summarised(JSON.parse(stdout)), exitCode };
}
