import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { InputError, messageOf } from '../../base/input/input-error.ts';
import { printable } from '../../base/input/printable.ts';

const CONNECTION_BACKLOG = 4096;

/** The ports that this process has closed for a while, and means to open again. */
const reservedPorts = new Set<number>();

/** Listens on a port that is not reserved. Port 0 picks a free one. */
export async function claimPort(host: string, port: number, accept: (socket: Socket) => void): Promise<Server> {
  const refuse = (cause: string): never => {
    throw new InputError(`cannot listen on ${printable(host)}:${port}: ${cause}`);
  };
  if (reservedPorts.has(port))
    refuse('another simulator in this process has closed it only for a while. Pick another.');
  for (;;) {
    const server = await listen(host, port, accept).catch((error) => refuse(causeOf(error)));
    if (!reservedPorts.has((server.address() as AddressInfo).port)) return server;
    server.close();
  }
}

export async function listen(host: string, port: number, accept: (socket: Socket) => void): Promise<Server> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, accept);
  await once(server.listen({ port, host, backlog: CONNECTION_BACKLOG }), 'listening');
  return server;
}

/**
 * Keeps a closed port from another simulator here, from another process, and from an outgoing connection. A socket that
 * is connected to itself has the port and does not listen, so callers are still refused. Linux allows that, and elsewhere
 * it fails harmlessly. Returns the function that lets the port go.
 */
export function reservePort({ address, port }: AddressInfo): () => void {
  reservedPorts.add(port);
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[address] ?? address;
  const socket = connect({ host, port, localAddress: host, localPort: port }).on('error', () => {});
  socket.unref();
  return () => {
    socket.destroy();
    reservedPorts.delete(port);
  };
}

function causeOf(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE') return 'the port is in use. Stop what has it, or pick another; port 0 picks a free one.';
  if (code === 'EACCES') return 'permission denied. Pick a port from 1024 up.';
  return `${printable(messageOf(error))}. Give an address of this machine as the host, such as 127.0.0.1 or 0.0.0.0.`;
}
