import { groupBy } from '../../base/common/lists.ts';
import { isLastTry } from '../sweep/brake.ts';
import type { DiskTools, Failure } from '../sweep/full-disk.ts';
import { runOnFullDisk } from '../sweep/full-disk.ts';
import { findProgram } from '../worker/start-failure.ts';
import type { AimedTrial, Sweep, SweepStep } from './trial.ts';

const MAX_FILES = 3;
/** A file with more writes than this is taken for a log, which a brake would slow too much. */
const MOST_BRAKED = 500;

const SQLITE_WRITE = 'pwrite64';

const LATE = 'The disk could not be mended between two writes. The machine may be too busy: lower --jobs.';

export const diskFull: Sweep = {
  name: 'disk-full',
  about: "From a billed answer on, the client's writes to files fail: once, for a while, or after a few bytes.",
  needsResults: true,
  needsListing: true,
  plan({ listing: { steps, counts, strace, whyUntraced } }) {
    const prlimit = findProgram('prlimit');
    if (!strace || !prlimit)
      return {
        steps: [],
        doubts: [`The disk cannot be made to fail: ${whyUntraced ?? 'it needs prlimit, from util-linux.'}`],
      };
    const written = steps.filter(({ file, numbered }) => file ?? numbered === 'commit');
    const duringWork = written.filter(({ afterCalls }) => afterCalls > 0);
    const files = [...groupBy(duringWork, ({ file, kind }) => (file ? kind : null))].slice(0, MAX_FILES);
    const ways = new Map<string, Failure>([
      ['outright', {}],
      ['briefly', { isBrief: true }],
    ]);
    if (duringWork.some(({ numbered }) => numbered === 'commit'))
      ways.set('one-commit', { once: { syscall: SQLITE_WRITE, calls: counts.get(SQLITE_WRITE) ?? 1 } });
    for (const [kind, alike] of files) {
      const [{ file, syscall = 'write' }] = alike;
      ways.set(`torn-${kind}`, { torn: file });
      if (alike.length <= MOST_BRAKED && alike.every((step) => step.file === file))
        ways.set(`once-${kind}`, { once: { syscall, file, calls: alike.length } });
    }
    const planned = [...ways].map(
      ([id, failure]): SweepStep => ({ id, trial: (tries) => filled({ strace, prlimit, tries }, failure) }),
    );
    return { steps: written.length > 0 ? planned : [], skipReason: 'the client writes no file' };
  },
};

function filled(tools: DiskTools, failure: Failure): AimedTrial {
  const trial: AimedTrial = {
    name: diskFull.name,
    about: diskFull.about,
    needsResults: true,
    async play(stage) {
      trial.missed = await runOnFullDisk(stage, tools, failure);
      if (trial.missed === 'never') stage.skipReason = 'the client writes no file in the second half of its run';
      if (trial.missed === 'late' && isLastTry(tools.tries)) stage.unstaged.push(LATE);
    },
  };
  return trial;
}
