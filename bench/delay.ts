import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { packagePath } from '../src/package-root.ts';
import { createRequest } from './load.ts';
import { spread } from './rounds.ts';
import { launch, noryoSim, type Recipe } from './servers.ts';

const DELAY_MS = 200;
const AT_ONCE = 200;
const WARM_UP_ROUNDS = 25;
const ROUNDS = 21;
const LAUNCHES = 9;
const SIMULATOR = noryoSim('--fault', `slow-engine:delay=${DELAY_MS}ms,times=always`);
const BARE: Recipe = (port) => [packagePath('bench/bare-server.mjs'), String(port), '{}', String(DELAY_MS)];

/** How late an injected delay is, by the client's own watch, so the time to serve the whole burst counts too. */
export async function delay(): Promise<void> {
  const rounds = await bursts(SIMULATOR, WARM_UP_ROUNDS + ROUNDS);
  const firsts: number[][] = [];
  const bareFirsts: number[][] = [];
  while (firsts.length < LAUNCHES) {
    firsts.push(...(await bursts(SIMULATOR, 1)));
    bareFirsts.push(...(await bursts(BARE, 1)));
  }
  const p99 = (round: number[]): number => round[AT_ONCE * 0.99 - 1] as number;
  const all = [...rounds, ...firsts].flat();
  console.log(`  early answers: ${all.filter((ms) => ms < 0).length} of ${all.length}`);
  console.log(`  99% late by at most ${spread(rounds.slice(WARM_UP_ROUNDS).map(p99), 1)} ms`);
  console.log(`  in a fresh process's first burst ${spread(firsts.map(p99), 1)} ms`);
  console.log(`  the same for node:http with a timer ${spread(bareFirsts.map(p99), 1)} ms`);
}

/** The lateness of each call in each burst, in order of lateness, from a server launched for the purpose. */
async function bursts(recipe: Recipe, count: number): Promise<number[][]> {
  const server = await launch(recipe);
  const { hostname, port, host } = new URL(server.url);
  const sockets = Array.from({ length: AT_ONCE }, () => connect({ host: hostname, port: Number(port), noDelay: true }));
  await Promise.all(sockets.map((socket) => once(socket, 'connect')));

  async function latenessMs(socket: Socket): Promise<number> {
    const request = createRequest(host);
    const startMs = performance.now();
    socket.write(request);
    const [answer] = await once(socket, 'data');
    if (!String(answer).startsWith('HTTP/1.1 200')) throw new Error(`not a 200:\n${answer}`);
    return performance.now() - startMs - DELAY_MS;
  }
  const rounds: number[][] = [];
  while (rounds.length < count) {
    rounds.push((await Promise.all(sockets.map(latenessMs))).sort((one, other) => one - other));
  }
  for (const socket of sockets) socket.destroy();
  await server.stop();
  return rounds;
}
