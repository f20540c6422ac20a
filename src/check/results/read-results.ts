import { OutputTail } from '../../client/output-tail.ts';
import { type Program, runToEnd } from '../../client/program.ts';
import { InputError } from '../../input/input-error.ts';
import type { StoredResults } from '../../judge/rows/stored-row.ts';
import { formatDuration, SECOND_MS } from '../../time/duration.ts';
import { after } from '../../time/real-time.ts';
import { parseResults } from './parse-results.ts';

const MAX_MIB = 64;
const DEFAULT_LIMIT_MS = 30 * SECOND_MS;
const LINES_SHOWN = 5;
const MAX_LINE_LENGTH = 200;

export const RESULTS_EXAMPLE = `It should print a JSON array, JSON lines, or a table with a header, such as:
  transactionId,merchant,revision
  tx-1,Blue Bottle Coffee,1`;

export type Reading = Pick<StoredResults, 'rows' | 'failure'>;

/** Runs the `--results` line, and reads the rows that it prints. */
export async function readResults(
  line: Program,
  env: Record<string, string>,
  { timeLimitMs = DEFAULT_LIMIT_MS, signal }: { timeLimitMs?: number; signal: AbortSignal },
): Promise<Reading> {
  const stopper = new AbortController();
  const output = new OutputTail();
  const chunks: Buffer[] = [];
  let bytes = 0;
  const onOutput = (chunk: Buffer, stream: string): void => {
    output.add(chunk);
    if (stream !== 'stdout') return;
    bytes += chunk.length;
    if (bytes <= MAX_MIB * 2 ** 20) chunks.push(chunk);
    else stopper.abort(`printed over ${MAX_MIB} MiB. Select fewer rows or columns.`);
  };
  const failed = (cause: string): Reading => {
    const printed = output.lines().slice(-LINES_SHOWN);
    const shown =
      printed.length > 0 ? ['It printed:', ...printed.map((text) => `  ${text.slice(0, MAX_LINE_LENGTH)}`)] : [];
    return { rows: null, failure: [`--results: ${cause}`, ...shown].join('\n') };
  };

  const hung = `had not ended after ${formatDuration(timeLimitMs)}. See that it waits for no input and no lock.`;
  const cancelTimer = after(timeLimitMs, () => stopper.abort(hung));
  const interrupt = (): void => stopper.abort();
  signal.throwIfAborted();
  signal.addEventListener('abort', interrupt);
  const exitCode = await runToEnd(line, { env, onOutput }, stopper.signal).finally(() => {
    cancelTimer();
    signal.removeEventListener('abort', interrupt);
  });
  signal.throwIfAborted();
  if (stopper.signal.aborted) return failed(`the line ${stopper.signal.reason}`);
  if (exitCode !== 0) return failed(`the line exited ${exitCode}. It must succeed, even when nothing is stored.`);
  try {
    return { rows: parseResults(Buffer.concat(chunks)), failure: null };
  } catch (error) {
    if (error instanceof InputError) return failed(`${error.message}\n${RESULTS_EXAMPLE}`);
    throw error;
  }
}
