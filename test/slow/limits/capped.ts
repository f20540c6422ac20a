import { Agent, request } from 'node:http';
import { onTestFinished } from 'vitest';
import { serve } from '../../support/cli.ts';

export const MIB = 1024 * 1024;
export const HEAP_CAP = '--max-old-space-size=256';

/** `unit` as often as fits in 1 MiB, between `head` and `tail`. */
export function filled(head, unit, tail = '') {
  return head + unit.repeat((MIB - Buffer.byteLength(head + tail)) / Buffer.byteLength(unit)) + tail;
}

/** The built command, serving under the cap. */
export async function capped(args = []) {
  const env = { NODE_OPTIONS: `${HEAP_CAP} --import ${new URL('report-memory.mjs', import.meta.url)}` };
  const server = await serve(['--quiet', ...args], { env, ipc: true });
  const agent = new Agent({ keepAlive: true });
  onTestFinished(() => agent.destroy());

  const post = ({ path, headers, body }) =>
    new Promise((resolve, reject) => {
      const read = (response) => response.resume().on('end', () => resolve(response.statusCode));
      request(server.url + path, { method: 'POST', headers, agent }, read)
        .on('error', reject)
        .end(body);
    });
  return {
    ...server,
    async memory() {
      const [bytes] = await Promise.all([server.child.getOneMessage(), server.child.sendMessage('memory')]);
      return bytes;
    },
    /** Posts `count` requests over a few connections, and gives the statuses seen. */
    async flood(count, requestFor) {
      const statuses = new Set();
      let next = 0;
      const lane = async () => {
        while (next < count) statuses.add(await post(requestFor(next++)));
      };
      await Promise.all(Array.from({ length: 4 }, lane));
      return [...statuses];
    },
  };
}
