// A client that has only stopped sending looks just like one that has left, until something is written to it:
// the one that left answers with a reset, which fails the next write.
import type { Socket } from 'node:net';
import { after } from '../../base/time/real-time.ts';
import { rawSocketOf } from './connection.ts';

const FIRST_LOOK_MS = 1;
const LONGEST_GAP_MS = 1000;

/** Sends the `H` with which every answer begins, and leaves it out of the answer when that comes. */
export function sendFirstByteEarly(socket: Socket): void {
  socket.write('H');
  const { write } = socket;
  socket.write = (head: string | Uint8Array, ...rest: unknown[]): boolean => {
    if (head.length === 0) return Reflect.apply(write, socket, [head, ...rest]);
    socket.write = write;
    return Reflect.apply(write, socket, [head.slice(1), ...rest]);
  };
}

/** Makes empty writes until the socket closes, as it does once one of them meets a reset. */
export function watchForReset(socket: Socket): void {
  let cancelTimer: (() => void) | undefined;
  function look(gapMs: number): void {
    if (!socket.writable) return;
    // TLS would swallow the error of an empty write. Going beneath it is safe while it has nothing queued.
    if (socket.writableLength === 0) rawSocketOf(socket).write('');
    cancelTimer = after(gapMs, () => look(Math.min(2 * gapMs, LONGEST_GAP_MS)));
  }
  look(FIRST_LOOK_MS);
  socket.once('close', () => cancelTimer?.());
}
