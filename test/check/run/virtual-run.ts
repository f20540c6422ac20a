import { firstState } from '../../../src/check/run/state.ts';
import { step } from '../../../src/check/run/step.ts';

const TICK_MS = 25;
const PROGRESS = {
  isUndone: true,
  hasRefusal: false,
  workLeft: 9,
  isCalling: false,
  isWaiting: false,
  retryAfterLeftMs: -Infinity,
  longestBackoffMs: 0,
};

function frozen(value) {
  for (const member of Object.values(value)) if (member && typeof member === 'object') frozen(member);
  return Object.freeze(value);
}

/**
 * A run with no processes and no clock. A name that begins with `cmd` is a command's, and one that ends in a digit is in
 * that replica. Each method returns the orders that followed, with their times, such as `start cmd @100`.
 */
export function virtualRun(names, given = {}) {
  const processes = names.split(' ').map((name) => ({
    name,
    role: name.startsWith('cmd') ? 'command' : 'service',
    replica: Number(/\d$/.exec(name) ?? 1),
  }));
  const limits = {
    timeLimitMs: 60_000,
    startLimitMs: 60_000,
    idleMs: 2000,
    startUpMs: 500,
    firstPauseMs: 0,
    reruns: 0,
  };
  const config = frozen({ processes, hasBaseline: true, isSupervised: false, ...limits, ...given });
  const run = {
    state: firstState(config),
    progress: { ...PROGRESS },
    nowMs: 0,
    tell(input) {
      // A step that changed what it was given would throw.
      const { state, orders } = step(frozen(run.state), input, { config, progress: run.progress, nowMs: run.nowMs });
      run.state = state;
      return orders.map(({ type, name }) => `${[type, name].filter(Boolean).join(' ')} @${run.nowMs}`).join(', ');
    },
    /** Lets time pass, until there is an order or `ms` is up. */
    wait(ms = 600_000) {
      for (const endMs = run.nowMs + ms; run.nowMs < endMs; ) {
        run.nowMs += TICK_MS;
        const orders = run.tell({ type: 'tick' });
        if (orders) return orders;
      }
      return '';
    },
    /** An attempt, after which the work stands as `progress` says. */
    call(progress = {}, ...outcome) {
      Object.assign(run.progress, progress);
      return [{ type: 'arrived' }, ...outcome, { type: 'finished' }].map(run.tell).join('');
    },
    /** One that meets a fault which passes, a failure which lasts, or a long `Retry-After`. */
    fail: (progress = {}) => run.call(progress, { type: 'struck' }),
    block: (progress = {}) => run.call(progress, { type: 'blocked', isWait: false }),
    postpone: (progress = {}) => run.call(progress, { type: 'blocked', isWait: true }),
    ready: (name) => run.tell({ type: 'ready', name }),
    exit: (name, exitCode, wasKilled = false) => run.tell({ type: 'exited', name, exitCode, wasKilled }),
    signal: (name, signal) => run.tell({ type: 'signalled', name, signal }),
    kill: (name) => run.signal(name, 'SIGKILL') + run.exit(name, 137, true),
    read: (isLacking = false) => run.tell({ type: 'read', isLacking }),
  };
  return Object.assign(run, { opening: run.tell({ type: 'tick' }) });
}
