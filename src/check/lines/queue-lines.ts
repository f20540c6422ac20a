// The lines that are run while the client is at work: `--pending` and `--recover`.

import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../base/input/input-error.ts';
import { SECOND_MS } from '../../base/time/duration.ts';
import { elapsedMs, sleep } from '../../base/time/real-time.ts';
import { growingPauseMs } from '../run/durations.ts';
import type { Program } from '../worker/program.ts';
import { type LineContext, type RanLine, runLine, whyLineFailed } from './run-line.ts';

/** How long a failing line is tried again, not counting the tries during which a copy of the client was paused. */
const LINE_RETRY_MS = 6 * SECOND_MS;
/** The shell could not run the command, so another try would not help. */
const UNRUNNABLE = [126, 127];

export async function countPending(line: Program, context: LineContext): Promise<number> {
  const ran = await untilItWorks('--pending', line, context);
  const count = parseCount(ran.stdout);
  if (count !== null) return count;
  const what = ran.stdout.toString().trim() === '' ? 'nothing' : 'something else';
  throw new InputError(ran.failure(`the line must print one whole number, such as 0, but printed ${what}.`));
}

/** The one line that is a number. A heading or a rule may stand before it, and anything after it, but a sentence before it may be an error. */
export function parseCount(stdout: Buffer): number | null {
  const lines = stripVTControlCharacters(new TextDecoder().decode(stdout))
    .trim()
    .split(/\s*\n\s*/);
  const [place, other] = [...lines.keys()].filter((index) => /^\d{1,15}$/.test(lines[index] as string));
  return place === undefined || other || lines[place - 1]?.includes(' ') ? null : Number(lines[place]);
}

/** @param onFailure Told of each try that fails, since it may be a restart that the line is waiting for. */
export async function recover(line: Program, context: LineContext, onFailure: () => void): Promise<void> {
  await untilItWorks('--recover', line, context, onFailure);
}

/** Retries a failing line: its table may be locked by a process that we paused, or not yet made by one that we killed. */
async function untilItWorks(
  flag: string,
  line: Program,
  context: LineContext,
  onFailure?: () => void,
): Promise<RanLine> {
  let startMs = elapsedMs();
  for (let failures = 1; ; failures += 1) {
    const wasPaused = context.isClientPaused?.();
    const ran = await runLine(flag, line, context);
    if (wasPaused || context.isClientPaused?.()) startMs = elapsedMs();
    const failure = whyLineFailed(ran, 'when there is no job');
    if (!failure) return ran;
    if (ran.stopped || UNRUNNABLE.includes(ran.exitCode) || elapsedMs() - startMs > LINE_RETRY_MS) {
      throw new InputError(failure);
    }
    onFailure?.();
    await sleep(growingPauseMs(failures));
  }
}
