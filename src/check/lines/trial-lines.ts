// The lines that are run once for a trial: `--before`, `--assert` and `--after`.
import type { Program } from '../../client/program.ts';
import type { FailedAssertion } from '../../judge/history.ts';
import { MINUTE_MS } from '../../time/duration.ts';
import { type LineContext, lineError, runLine, whyLineFailed } from './run-line.ts';

/** `--before` may make a database and migrate it. */
const SET_UP_LIMIT_MS = 2 * MINUTE_MS;

export interface Assertion {
  /** As the user wrote it. */
  line: string;
  program: Program;
}

export async function runSetUp(
  flag: '--before' | '--after',
  line: Program,
  env: LineContext['env'],
  { timeLimitMs = SET_UP_LIMIT_MS, signal }: Pick<LineContext, 'timeLimitMs' | 'signal'>,
): Promise<void> {
  const ran = await runLine(flag, line, { env, timeLimitMs, signal });
  const failure = whyLineFailed(ran, 'with nothing to remove');
  if (failure) throw lineError(failure);
}

export async function failedAssertions(assertions: Assertion[], context: LineContext): Promise<FailedAssertion[]> {
  const failed: FailedAssertion[] = [];
  for (const { line, program } of assertions) {
    const { exitCode, stopped, printed } = await runLine('--assert', program, context);
    if (stopped) throw lineError(stopped);
    if (exitCode !== 0) failed.push({ line, exitCode, printed: printed() });
  }
  return failed;
}
