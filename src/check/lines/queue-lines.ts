// The lines that are run while the client is at work: `--pending` and `--recover`.
import { stripVTControlCharacters } from 'node:util';
import type { Program } from '../../client/program.ts';
import { elapsedMs, sleep } from '../../time/real-time.ts';
import { COUNT_EVERY_MS, growingPauseMs, WATCH_MS } from '../run/durations.ts';
import { type LineContext, lineError, type RanLine, runLine, whyLineFailed } from './run-line.ts';

/** A paused copy has woken by then. */
const LINE_RETRY_MS = WATCH_MS + COUNT_EVERY_MS;
/** The shell could not run the command, so another try would not help. */
const UNRUNNABLE = [126, 127];
/** What psql and sqlite3 draw around a lone value: a column's name, a rule, and a count of rows. */
const COUNT = /^(?:[a-z_?][\w?*()]*\n(?:-+\n)?)?(\d{1,15})(?:\n\(1 row\))?$/i;

export async function countPending(line: Program, context: LineContext): Promise<number> {
  const ran = await untilItWorks('--pending', line, context);
  const count = parseCount(ran.stdout);
  if (count !== null) return count;
  const what = ran.stdout.toString().trim() === '' ? 'nothing' : 'something else';
  throw lineError(ran.failure(`the line must print one whole number, such as 0, but printed ${what}.`));
}

export function parseCount(stdout: Buffer): number | null {
  const lines = stripVTControlCharacters(new TextDecoder().decode(stdout)).split('\n');
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  const digits = COUNT.exec(filled.join('\n'))?.[1];
  return digits === undefined ? null : Number(digits);
}

/** @param onFailure Told of each try that fails, since it may be a restart that the line is waiting for. */
export async function recover(line: Program, context: LineContext, onFailure: () => void): Promise<void> {
  await untilItWorks('--recover', line, context, onFailure);
}

/** A table may be locked by a process that we have paused, or not yet made by one that we have killed. */
async function untilItWorks(
  flag: string,
  line: Program,
  context: LineContext,
  onFailure?: () => void,
): Promise<RanLine> {
  const startMs = elapsedMs();
  for (let failures = 1; ; failures += 1) {
    const ran = await runLine(flag, line, context);
    const failure = whyLineFailed(ran, 'when there is no job');
    if (!failure) return ran;
    if (ran.stopped || UNRUNNABLE.includes(ran.exitCode) || elapsedMs() - startMs > LINE_RETRY_MS) {
      throw lineError(failure);
    }
    onFailure?.();
    await sleep(growingPauseMs(failures));
  }
}
