import { basename, extname } from 'node:path';
import { groupBy } from '../../base/common/lists.ts';
import type { DiskTools, Failure } from '../sweep/full-disk.ts';
import { runOnFullDisk } from '../sweep/full-disk.ts';
import { findProgram } from '../worker/start-failure.ts';
import { withoutValues } from '../worker/trace/step.ts';
import type { AimedTrial, Sweep, SweepStep } from './trial.ts';

const MAX_FILES = 3;
const SQLITE_WRITE = 'pwrite64';
const NONE_FAILED =
  'The client writes files after its last call, but none of its writes was seen to fail. Have it leave its limit on the size of files alone.';

export const diskFull: Sweep = {
  name: 'disk-full',
  about: "From a billed answer on, the client's writes to files fail: once, for a while, or after a few bytes.",
  needsResults: true,
  needsListing: true,
  plan({ listing: { steps, trace, strace, whyUntraced } }) {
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
      ['outright', { mustBeFelt: written.some(({ afterCalls }) => afterCalls === trace.calls) }],
      ['briefly', { isBrief: true }],
    ]);
    if (duringWork.some(({ numbered }) => numbered === 'commit'))
      ways.set('one-commit', { endsAt: (syscall) => syscall === SQLITE_WRITE });
    for (const [kind, alike] of files) {
      ways.set(`torn-${kind}`, { torn: alike[0].file });
      ways.set(`once-${kind}`, { endsAt: writesTo(alike.map(({ file = '' }) => file)) });
    }
    const planned = [...ways].map(
      ([id, failure]): SweepStep => ({ id, trial: () => filled({ strace, prlimit }, failure) }),
    );
    return { steps: written.length > 0 ? planned : [], skipReason: 'the client writes no file' };
  },
};

/** A file whose name varies, such as one for each row, is known by its extension. */
function writesTo([file = '', ...others]: string[]): Failure['endsAt'] {
  const nameOf = others.every((other) => other === file) ? basename : extname;
  return (_, path) => withoutValues(nameOf(path)) === withoutValues(nameOf(file));
}

function filled(tools: DiskTools, failure: Failure): AimedTrial {
  const trial: AimedTrial = {
    name: diskFull.name,
    about: diskFull.about,
    needsResults: true,
    async play(stage) {
      trial.hasMissed = !(await runOnFullDisk(stage, tools, failure));
      if (trial.hasMissed && failure.mustBeFelt) stage.unstaged.push(NONE_FAILED);
      else if (trial.hasMissed) stage.skipReason = 'the client writes no file in the second half of its run';
    },
  };
  return trial;
}
