import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { InputError } from '../base/input/input-error.ts';

/** Below the ranges from which systems hand out ports, so that nothing takes a service's port while it is down. */
const RANGE = [20_000, 32_000] as const;
const TRIES = 100;
const reserved = new Set<number>();

/** A port that is free now, and that no other trial of ours gets until it is released. */
export async function reservePort(): Promise<{ port: number; release(): void }> {
  for (let tries = 0; tries < TRIES; tries += 1) {
    const port = randomInt(...RANGE);
    if (reserved.has(port)) continue;
    reserved.add(port);
    if (await isFree(port)) return { port, release: () => void reserved.delete(port) };
    reserved.delete(port);
  }
  throw new InputError(`no port from ${RANGE.join(' to ')} is free for the service. Stop what is using them.`);
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer((socket) => socket.destroy()).on('error', () => resolve(false));
    probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
  });
}
