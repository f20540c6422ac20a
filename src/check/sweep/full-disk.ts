import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { execaSync } from 'execa';
import { after, elapsedMs } from '../../base/time/real-time.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Stage } from '../stage.ts';
import { atMiddleCall } from '../trials/mid-run.ts';
import { signalProcess } from '../worker/process-table.ts';
import type { Program } from '../worker/program.ts';
import { CHOICES, SHORT_LINE } from '../worker/trace/strace.ts';
import { readTraceLine } from '../worker/trace/trace-line.ts';
import { Tracer } from '../worker/trace/tracer.ts';

/** Shorter than any record, so that the write is always torn. */
const TORN_AFTER_BYTES = 5;
/** Once a write has failed, the disk stays full until the client has made no call for `quiet`, and for `most` at the longest. */
const FULL_MS = { quiet: 1500, most: 6000 };
/** A brief failure ends this long after the next call arrives, so that a client with several calls under way has tried to store one. */
const BRIEF_MS = 150;

/** A disk that is really full sends no signal. */
const IGNORING_SIGXFSZ = ['/bin/sh', '-c', 'trap "" XFSZ; exec "$@"', 'sh'];

const UNLIMITED = "The client's processes could not be limited. Run them as the same user as check.";

/** A short failure shows a swallowed error, which a longer one would hide by failing the next write too. */
export interface Failure {
  /** It ends at the client's next call. */
  isBrief?: boolean;
  /** It ends as soon as such a write has failed, before the client can make another. */
  endsAt?(syscall: string, path: string): boolean;
  /** The client is known to write while it lasts. */
  mustBeFelt?: boolean;
  /** The file whose next write stops halfway. */
  torn?: string;
}

export interface DiskTools {
  strace: string;
  prlimit: string;
}

/** The disk fills at the middle call, and stays full at least until a write has failed. Resolves with whether one did. */
export async function runOnFullDisk(
  stage: Stage,
  { strace, prlimit }: DiskTools,
  { isBrief, endsAt, torn }: Failure,
): Promise<boolean> {
  let phase = 'room' as 'room' | 'full' | 'failing' | 'mended';
  let hasFailed = false;
  let mended: ((text: string) => void) | undefined;
  let cancel: (() => void) | undefined;
  let endMs = 0;

  function fill(): void {
    // A file that is new for each row, or was renamed away, starts empty.
    const tornSize = (file: string): number =>
      (statSync(resolve(stage.sandbox.stateDir, file), { throwIfNoEntry: false })?.size ?? 0) + TORN_AFTER_BYTES;
    // The first limit keeps the file from growing while its size is read.
    const sizes = [() => 0, ...(torn ? [() => tornSize(torn)] : [])];
    if (!limitFiles(stage, prlimit, sizes)) return void stage.unstaged.push(UNLIMITED);
    phase = 'full';
    const text = torn ? 'the disk filled up in the middle of a write' : 'the disk filled up';
    mended = stage.failStore(torn ? 'torn' : 'full', text, { isFelt: false });
  }
  function onFailedWrite(): void {
    hasFailed = true;
    if (phase !== 'full') return;
    phase = 'failing';
    stage.current?.note('store-failed');
    endMs = elapsedMs() + FULL_MS.most;
    cancel = after(FULL_MS.quiet, mend);
    if (isBrief) stage.arm([parseRule(`slow-request:delay=${2 * BRIEF_MS}ms`)], { mayStayUnfired: () => true });
    stage.events[isBrief ? 'once' : 'on']('arrived', onCall);
  }
  function onCall(): void {
    cancel?.();
    cancel = after(isBrief ? BRIEF_MS : Math.min(FULL_MS.quiet, endMs - elapsedMs()), mend);
  }
  function mend(): void {
    if (phase === 'room' || phase === 'mended') return;
    phase = 'mended';
    cancel?.();
    stage.events.off('arrived', onCall);
    limitFiles(stage, prlimit, [() => 'unlimited']);
    mended?.('the disk had room again');
  }

  function onLine(line: string): void {
    // Any call that meets the limit is sent this signal, even one that we do not trace or whose file has no name.
    if (line.includes('--- SIGXFSZ')) onFailedWrite();
    const call = readTraceLine(line);
    if (phase === 'room' || call === null || call === 'unreadable' || call.target.type !== 'file') return;
    onFailedWrite();
    if (endsAt?.(call.name, call.target.path)) mend();
  }

  const tracer = new Tracer({ strace, choice: CHOICES.failedWrites, holdsLinesUpTo: SHORT_LINE, onLine });
  atMiddleCall(stage, fill);
  const worker = stage.hasService ? 'service' : 'command';
  stage.onEvent = (event) => {
    if (event.kind === 'exit' && event.process === worker) process.nextTick(mend);
  };
  function wrapWorker(program: Program): Program {
    const traced = tracer.traced(program, () => phase === 'room');
    return { start: (launch) => traced.start({ ...launch, wrapper: IGNORING_SIGXFSZ }) };
  }
  await stage.run({ isSupervised: true, mayCorrupt: true, wrapWorker }).finally(() => {
    mend();
    tracer.close();
  });
  return hasFailed;
}

/** A limit on the size of files stands for a full disk. It fails a write past that offset, and dies with its process. */
function limitFiles(stage: Stage, prlimit: string, sizes: (() => number | 'unlimited')[]): boolean {
  const pids = stage.current?.workerProcessIds() ?? [];
  // The client is stopped meanwhile, so that it meets only the last of the sizes.
  for (const pid of pids) signalProcess(pid, 'SIGSTOP');
  let limited = pids;
  for (const size of sizes) {
    const limit = `--fsize=${size()}:`;
    limited = limited.filter((pid) => !execaSync(prlimit, ['--pid', `${pid}`, limit], { reject: false }).failed);
  }
  for (const pid of pids) signalProcess(pid, 'SIGCONT');
  return limited.length > 0;
}
