import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { groupBy } from '../../base/common/lists.ts';
import { after, elapsedMs } from '../../base/time/real-time.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Stage } from '../stage.ts';
import { signalProcess } from '../worker/process-table.ts';
import type { Program } from '../worker/program.ts';
import { findProgram } from '../worker/start-failure.ts';
import { THREAD_STARTS } from '../worker/trace/strace.ts';
import { Tracer } from '../worker/trace/tracer.ts';
import { atMiddleCall } from './mid-run.ts';
import type { AimedTrial, Sweep, SweepStep } from './trial.ts';

/** Shorter than any record, so that the write is always torn. */
const TORN_AFTER_BYTES = 5;
const MAX_TORN_FILES = 3;
/** Once a write has failed, the disk stays full until the client has made no call for `quiet`, and for `most` at the longest. */
const FULL_MS = { quiet: 1500, most: 6000 };
/** A brief failure ends this long after the next call arrives, so that a client with several calls under way has tried to store one. */
const BRIEF_MS = 150;

/** A disk that is really full sends no signal. */
const IGNORING_SIGXFSZ = ['/bin/sh', '-c', 'trap "" XFSZ; exec "$@"', 'sh'];
/** A write past the limit is sent that signal, which strace shows even though it is ignored. */
const FAILED_WRITES = ['-e', `trace=${THREAD_STARTS}`, '-e', 'signal=XFSZ'];

/** `torn` names the file whose next write stops halfway. `isBrief` exposes a swallowed error, which a longer failure would hide by failing the next write too. */
type How = { isBrief?: boolean; torn?: string };

type Tools = { strace: string; prlimit: string };

const UNLIMITED = "The client's processes could not be limited. Run them as the same user as check.";

export const diskFull: Sweep = {
  name: 'disk-full',
  about: "From a billed answer on, the client's writes to files fail for a while: outright, or after a few bytes.",
  needsResults: true,
  needsListing: true,
  plan({ listing: { steps, strace, whyUntraced } }) {
    const prlimit = findProgram('prlimit');
    if (!strace || !prlimit)
      return {
        steps: [],
        doubts: [`The disk cannot be made to fail: ${whyUntraced ?? 'it needs prlimit, from util-linux.'}`],
      };
    const written = steps.filter(({ file, numbered }) => file ?? numbered === 'commit');
    const files = [...groupBy(written, ({ file, kind, afterCalls }) => (file && afterCalls > 0 ? kind : null))].slice(
      0,
      MAX_TORN_FILES,
    );
    const ways: [string, How][] = [
      ['outright', {}],
      ['briefly', { isBrief: true }],
      ...files.map(([kind, [{ file }]]): [string, How] => [`torn-${kind}`, { torn: file }]),
    ];
    const stepOf = ([id, how]: [string, How]): SweepStep => ({ id, trial: () => filled({ strace, prlimit }, how) });
    return { steps: written.length > 0 ? ways.map(stepOf) : [], skipReason: 'the client writes no file' };
  },
};

function filled(tools: Tools, how: How): AimedTrial {
  const trial: AimedTrial = {
    name: diskFull.name,
    about: diskFull.about,
    needsResults: true,
    async play(stage) {
      const hasFailed = await runOnFullDisk(stage, tools, how);
      trial.missed = hasFailed ? undefined : 'never';
      if (!hasFailed) stage.skipReason = 'the client writes no file in the second half of its run';
    },
  };
  return trial;
}

/** The disk fills at the middle call, and stays full at least until a write has failed. Resolves to whether one did. */
async function runOnFullDisk(stage: Stage, { strace, prlimit }: Tools, { isBrief, torn }: How): Promise<boolean> {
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

  const tracer = await Tracer.open(join(stage.sandbox.folder, 'failed-writes'), (line) => {
    if (line.includes('--- SIGXFSZ')) onFailedWrite();
  });
  // An attempt first moves before its faults are drawn up, and before it has arrived.
  stage.events.on('moved', () => phase === 'full' && tracer.catchUp());
  atMiddleCall(stage, fill);
  const worker = stage.hasService ? 'service' : 'command';
  stage.onEvent = (event) => {
    if (event.kind !== 'exit' || event.process !== worker) return;
    process.nextTick(() => {
      tracer.catchUp();
      mend();
    });
  };
  function wrapWorker(program: Program): Program {
    const traced = tracer.traced(program, strace, FAILED_WRITES, () => phase === 'room');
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
