import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CREATE_PATH } from '../src/noryo/contract/call.ts';
import { packagePath } from '../src/package-root.ts';
import { httpCall } from '../src/server/http/http-call.ts';
import { createBody, freshIdentifier } from './load.ts';

const LAUNCH_LIMIT_MS = 60_000;
// Node's own variables are left out: NODE_EXTRA_CA_CERTS, for one, adds to every launch.
export const PLAIN_ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_')));

/** The arguments for Node that start a server on this port. The spare is for one that needs two. */
export type Recipe = (port: number, sparePort: number) => string[];

export interface Server {
  url: string;
  /** From spawning the process to its first 200. */
  launchMs: number;
  /** Its own memory, without the mapped files that the system may take back at any time. Linux only. */
  residentMiB(): number;
  stop(): Promise<void>;
}

export function noryoSim(...flags: string[]): Recipe {
  return (port) => [packagePath('bin/noryo-sim.js'), '--quiet', '--port', String(port), ...flags];
}

export async function launch(recipe: Recipe): Promise<Server> {
  const [port, sparePort] = await Promise.all([freePort(), freePort()]);
  const url = `http://127.0.0.1:${port}`;
  const args = recipe(port, sparePort);
  const startMs = performance.now();
  const child = spawn(process.execPath, args, { env: PLAIN_ENV, stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(child, 'exit');
  const kill = (): boolean => child.kill('SIGKILL');
  process.once('exit', kill);

  const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': freshIdentifier() };
  while (((await httpCall(url + CREATE_PATH, { headers, body: createBody() })).status ?? 500) >= 300) {
    if (child.exitCode !== null || performance.now() - startMs > LAUNCH_LIMIT_MS)
      throw new Error(`${args[0]} did not start`);
    await sleep(3);
  }
  return {
    url,
    launchMs: performance.now() - startMs,
    residentMiB: () => Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) / 1024,
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
