// node:test's mock timers, and sinon's, replace the functions of node:timers too, perhaps before we are imported.
import { Socket } from 'node:net';
import { clearTimeout, setTimeout } from 'node:timers';
import { scheduler } from 'node:timers/promises';

/** Returns the function that cancels it. */
type StartTimer = (callback: () => void, ms: number) => () => void;

const [start, stop] = [setTimeout, clearTimeout];

const plainTimer: StartTimer = (callback, ms) => {
  const timer = start(callback, ms);
  return () => stop(timer);
};

/** No mock reaches a socket's idle timer. It costs more, and does not keep the process alive. */
const socketTimer: StartTimer = (callback, ms) => {
  const socket = new Socket().setTimeout(Math.max(ms, 1), callback);
  return () => void socket.setTimeout(0);
};

function timersAreReal(): boolean {
  const before = process.getActiveResourcesInfo().length;
  const cancel = plainTimer(() => {}, 1);
  const isActive = process.getActiveResourcesInfo().length > before;
  cancel();
  return isActive;
}

export const startTimer: StartTimer = timersAreReal() ? plainTimer : socketTimer;

/** As `setImmediate`, which mocks replace. They leave this one alone. */
export function nextTurn(): Promise<void> {
  return scheduler.yield();
}
