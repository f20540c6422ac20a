import { OutputTail } from '../../client/output-tail.ts';
import { type Program, runToEnd } from '../../client/program.ts';
import { SECOND_MS } from '../../time/duration.ts';
import { after, elapsedMs } from '../../time/real-time.ts';
import type { Replica } from './replica.ts';
import type { Run } from './run.ts';
import { growingPauseMs } from './supervise.ts';

const READY_LIMIT_MS = 30 * SECOND_MS;
const READY_POLL_MS = 50;

/** Keeps a replica's service going until `over`. It is started again only once the trial has killed it. */
export async function keepServing(run: Run, replica: Replica, service: Program, over: AbortSignal): Promise<void> {
  const { limits, replicas } = run.parts;
  for (let failures = 0; !run.isOver; ) {
    const hasExited = new AbortController();
    run.noteStart();
    const [{ wasKilled }] = await Promise.all([
      replica.execute('service', service, over).finally(() => hasExited.abort()),
      awaitReady(run, replica, hasExited.signal),
    ]);
    // After a kill it may be unable to start until a lock has expired, and a supervisor would keep trying.
    if (run.struck.size === 0) {
      replica.state = 'gone';
      const hasBowedOut = replicas.some(({ state }) => state !== 'gone');
      if (!hasBowedOut) limits.end('service-died');
      return;
    }
    if (wasKilled) run.parts.plan.beforeRestart?.();
    replica.state = 'starting';
    failures = wasKilled ? 0 : failures + 1;
    await limits.sleep(growingPauseMs(failures));
  }
}

async function awaitReady(run: Run, replica: Replica, hasExited: AbortSignal): Promise<void> {
  const { options, limits } = run.parts;
  const cancelTimer = after(options.timeLimitMs ?? READY_LIMIT_MS, () => run.hasBeenReady || limits.end('time-limit'));
  const kills = run.struck.size;
  try {
    while (options.ready && !(await isReady(run, replica, options.ready, hasExited))) {
      await limits.sleep(READY_POLL_MS);
      if (hasExited.aborted || run.isOver) return;
    }
  } finally {
    cancelTimer();
  }
  if (hasExited.aborted || run.struck.size > kills) return;
  replica.state = 'ready';
  run.hasBeenReady = true;
  run.lastActivityMs = elapsedMs();
}

async function isReady(run: Run, { launch }: Replica, ready: Program, hasExited: AbortSignal): Promise<boolean> {
  const output = new OutputTail();
  const exitCode = await runToEnd(ready, { env: launch.env, onOutput: (chunk) => output.add(chunk) }, hasExited);
  if (!hasExited.aborted) run.lastReadyOutput = output.lines();
  return exitCode === 0;
}
