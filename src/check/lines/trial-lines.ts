// The lines that are run once for a trial: `--before`, `--assert` and `--after`.

import { InputError } from '../../base/input/input-error.ts';
import { MINUTE_MS } from '../../base/time/duration.ts';
import type { FailedAssertion } from '../../judge/history.ts';
import type { Program } from '../worker/program.ts';
import { type LineContext, runLine, whyLineFailed } from './run-line.ts';

/** `--before` may make a database and migrate it. */
const SET_UP_LIMIT_MS = 2 * MINUTE_MS;

export async function runSetUp(
  flag: '--before' | '--after',
  line: Program,
  env: LineContext['env'],
  { timeLimitMs = SET_UP_LIMIT_MS, signal }: Pick<LineContext, 'timeLimitMs' | 'signal'>,
): Promise<void> {
  const ran = await runLine(flag, line, { env, timeLimitMs, signal });
  const failure = whyLineFailed(ran, 'with nothing to remove');
  if (failure) throw new InputError(failure);
}

export async function failedAssertions(assertions: Program[], context: LineContext): Promise<FailedAssertion[]> {
  const failed: FailedAssertion[] = [];
  for (const [place, program] of assertions.entries()) {
    const { exitCode, stopped, printed } = await runLine('--assert', program, context);
    if (stopped) throw new InputError(stopped);
    if (exitCode !== 0) failed.push({ number: place + 1, exitCode, printed: printed() });
  }
  return failed;
}
