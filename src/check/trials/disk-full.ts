import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { execaSync } from 'execa';
import { groupBy } from '../../base/common/lists.ts';
import { after, elapsedMs } from '../../base/time/real-time.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Stage } from '../stage.ts';
import { signalProcess } from '../worker/process-table.ts';
import type { Program } from '../worker/program.ts';
import { findProgram } from '../worker/start-failure.ts';
import { atMiddleCall } from './mid-run.ts';
import type { Sweep, SweepStep } from './trial.ts';

/** Shorter than any record, so that the write is always torn. */
const TORN_AFTER_BYTES = 5;
const MAX_TORN_FILES = 3;
/** The disk stays full until the client has made no call for `quiet`, and never for longer than `most`. */
const FULL_MS = { quiet: 1500, most: 6000 };
/** A brief failure ends this long after the next call arrives, so that the client has tried to store the struck answer. */
const BRIEF_MS = 150;

/** A disk that is really full sends no signal. */
const IGNORING_SIGXFSZ = ['/bin/sh', '-c', 'trap "" XFSZ; exec "$@"', 'sh'];

/** `torn` names the file whose next write stops halfway. `isBrief` exposes a swallowed error, which a longer failure would hide by failing the next write too. */
type How = { isBrief?: boolean; torn?: string };

export const diskFull: Sweep = {
  name: 'disk-full',
  about: "From a billed answer on, the client's writes to files fail for a while: outright, or after a few bytes.",
  needsResults: true,
  needsListing: true,
  plan({ listing: { steps, whyUntraced } }) {
    const prlimit = findProgram('prlimit');
    if (whyUntraced || !prlimit)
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
    const stepOf = ([id, how]: [string, How]): SweepStep => ({
      id,
      trial: () => ({
        name: this.name,
        about: this.about,
        needsResults: true,
        play: (stage) => fillDisk(stage, prlimit, how),
      }),
    });
    return { steps: written.length > 0 ? ways.map(stepOf) : [], skipReason: 'the client writes no file' };
  },
};

/** A limit on the size of files stands for a full disk. It fails a write past that offset, and dies with its process. */
async function fillDisk(stage: Stage, prlimit: string, { isBrief, torn }: How): Promise<void> {
  const limitTo = (size: () => number | 'unlimited'): boolean => {
    const pids = stage.current?.workerProcessIds() ?? [];
    // The client is stopped meanwhile, so that no file grows past the size that was read.
    for (const pid of pids) signalProcess(pid, 'SIGSTOP');
    const limit = `--fsize=${size()}:`;
    const limited = pids.filter((pid) => !execaSync(prlimit, ['--pid', `${pid}`, limit], { reject: false }).failed);
    for (const pid of pids) signalProcess(pid, 'SIGCONT');
    return limited.length > 0;
  };
  let lift: (() => void) | undefined;
  atMiddleCall(stage, () => {
    // A file that is new for each row, or was renamed away, starts empty.
    const size = (): number =>
      torn
        ? (statSync(resolve(stage.sandbox.stateDir, torn), { throwIfNoEntry: false })?.size ?? 0) + TORN_AFTER_BYTES
        : 0;
    if (!limitTo(size))
      return void stage.unstaged.push(
        "The client's processes could not be limited. Run them as the same user as check.",
      );
    const mended = stage.failStore(
      torn ? 'torn' : 'full',
      torn ? 'the disk filled up in the middle of a write' : 'the disk filled up',
    );
    const endMs = elapsedMs() + FULL_MS.most;
    let cancel = after(FULL_MS.quiet, () => lift?.());
    const onCall = (): void => {
      cancel();
      cancel = after(isBrief ? BRIEF_MS : Math.min(FULL_MS.quiet, endMs - elapsedMs()), () => lift?.());
      if (isBrief) stage.events.off('arrived', onCall);
    };
    if (isBrief) stage.arm([parseRule(`slow-request:delay=${2 * BRIEF_MS}ms`)], { mayStayUnfired: () => true });
    stage.events.on('arrived', onCall);
    const worker = stage.hasService ? 'service' : 'command';
    stage.onEvent = (event) => event.kind === 'exit' && event.process === worker && process.nextTick(() => lift?.());
    lift = () => {
      lift = undefined;
      cancel();
      stage.events.off('arrived', onCall);
      limitTo(() => 'unlimited');
      mended('the disk had room again');
    };
  });
  const wrapWorker = (program: Program): Program => ({
    start: (launch) => program.start({ ...launch, wrapper: IGNORING_SIGXFSZ }),
  });
  await stage.run({ isSupervised: true, mayCorrupt: true, wrapWorker }).finally(() => lift?.());
}
