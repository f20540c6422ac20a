import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { orNull } from '../../base/common/or-null.ts';
import type { Ports } from '../../simulator/channel.ts';

/** The last of these processes that holds the client's end of a connection, if any does. Null if the system cannot tell: only Linux does. */
export function holderOf({ clientPort, serverPort }: Ports, pids: number[]): number | 'none' | null {
  const sockets = ['tcp', 'tcp6'].flatMap(socketsIn);
  const between = (local: number, remote: number): Socket | undefined =>
    sockets.find(({ localPort, remotePort }) => localPort === local && remotePort === remote);
  if (!between(serverPort, clientPort)) return null;
  const inode = between(clientPort, serverPort)?.inode;
  // Its owner has closed it already.
  if (inode === '0') return null;
  const held = pids.map(descriptorsOf);
  return (
    pids[held.findLastIndex((links) => links?.includes(`socket:[${inode}]`))] ?? (held.includes(null) ? null : 'none')
  );
}

/** The other end of the connection from this port, even if that has only just closed. */
export function peerPortOf(port: number): number | undefined {
  const sockets = ['tcp', 'tcp6'].flatMap(socketsIn);
  const own = sockets.find(({ localPort, remotePort }) => localPort === port && remotePort > 0);
  return own?.remotePort ?? sockets.find(({ remotePort }) => remotePort === port)?.localPort;
}

interface Socket {
  localPort: number;
  remotePort: number;
  inode: string | undefined;
}

function socketsIn(table: string): Socket[] {
  const portOf = (address = ''): number => Number.parseInt(address.slice(-4), 16);
  const lines = orNull(() => readFileSync(`/proc/net/${table}`, 'utf8'))?.split('\n') ?? [];
  return lines.map((line) => {
    const cells = line.trim().split(/\s+/);
    return { localPort: portOf(cells[1]), remotePort: portOf(cells[2]), inode: cells[9] };
  });
}

/** Null for another user's process. One that has just ended has none. */
function descriptorsOf(pid: number): (string | null)[] | null {
  const folder = `/proc/${pid}/fd`;
  const names = orNull(() => readdirSync(folder)) ?? (existsSync(folder) ? null : []);
  return names?.map((name) => orNull(() => readlinkSync(`${folder}/${name}`))) ?? null;
}
