import { formatDuration, SECOND_MS } from '../../base/time/duration.ts';
import { after } from '../../base/time/real-time.ts';
import { mostTelling, quoting } from '../../simulator/journal/printed.ts';
import { type Launch, type Program, runToEnd } from '../worker/program.ts';
import { Transcript } from '../worker/transcript.ts';

/** A line's time limit, unless the user has given one. */
const LINE_LIMIT_MS = 30 * SECOND_MS;
const MAX_MIB = 64;
const LINES_SHOWN = 6;

/** What one of the user's shell lines is run with. */
export interface LineContext {
  env: Record<string, string>;
  timeLimitMs?: number;
  /** Ends the line, and rejects. */
  signal: AbortSignal;
  /** Whether we have paused a copy of the client, which may hold a lock that the line needs. */
  isClientPaused?(): boolean;
  /** Gives a listener for what it prints, under its flag's name. */
  listener?(flag: string): Launch['onOutput'];
}

export interface RanLine {
  exitCode: number;
  /** Set if we had to stop it: a message that says why. */
  stopped: string | null;
  stdout: Buffer;
  /** The most telling lines of its output. */
  printed(): string[];
  /** A message that names the line and this cause, with what it printed. */
  failure(cause: string): string;
}

/** Runs a line to its end, or to its limit of time or of output. */
export async function runLine(flag: string, line: Program, context: LineContext): Promise<RanLine> {
  const { env, signal, timeLimitMs = LINE_LIMIT_MS } = context;
  const stopper = new AbortController();
  const transcript = new Transcript();
  const listeners = [transcript.listener(flag), context.listener?.(flag)];
  const chunks: Buffer[] = [];
  let bytes = 0;
  const onOutput: Launch['onOutput'] = (chunk, stream) => {
    for (const listen of listeners) listen?.(chunk, stream);
    if (stream !== 'stdout') return;
    bytes += chunk.length;
    if (bytes <= MAX_MIB * 2 ** 20) chunks.push(chunk);
    else stopper.abort(`printed over ${MAX_MIB} MiB. Have it print less.`);
  };
  const hung = `had not ended after ${formatDuration(timeLimitMs)}. See that it waits for no input and no lock, or raise --time-limit.`;
  signal.throwIfAborted();
  const cancelTimer = after(timeLimitMs, () => stopper.abort(hung));
  const either = AbortSignal.any([signal, stopper.signal]);
  const exitCode = await runToEnd(line, { env, onOutput }, either).finally(cancelTimer);
  signal.throwIfAborted();

  const printed = (): string[] => mostTelling(transcript.lines(), LINES_SHOWN).map(({ text }) => text);
  const failure = (cause: string): string => quoting(`${flag}: ${cause}`, printed());
  const stopped = stopper.signal.aborted ? failure(`the line ${stopper.signal.reason}`) : null;
  return { exitCode, stopped, stdout: Buffer.concat(chunks), printed, failure };
}

/** Null if it exited 0. */
export function whyLineFailed({ exitCode, stopped, failure }: RanLine, evenWhen: string): string | null {
  return (
    stopped ?? (exitCode === 0 ? null : failure(`the line exited ${exitCode}. It must succeed, even ${evenWhen}.`))
  );
}
