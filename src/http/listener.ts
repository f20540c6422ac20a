import { once } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerOptions } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { InputError, messageOf } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';

const CONNECTION_BACKLOG = 4096;

/** A port and its raw sockets. It knows nothing of routes or simulations, and can be stopped and started again. */
export class Listener {
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();

  constructor(handler: RequestListener, options: ServerOptions = {}) {
    // An idle connection is never closed: a client that reused it just then would meet a fault that nobody armed.
    this.#server = createServer({ ...options, keepAliveTimeout: 0 }, handler);
    this.#server.on('connection', (socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
    });
  }

  async start(host: string, port: number): Promise<AddressInfo> {
    try {
      await once(this.#server.listen({ port, host, backlog: CONNECTION_BACKLOG }), 'listening');
    } catch (error) {
      throw new InputError(`cannot listen on ${printable(host)}:${port}: ${causeOf(error)}`);
    }
    return this.#server.address() as AddressInfo;
  }

  /** Closes the port and every connection. */
  async stop(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }
}

/** Ends a request's connection with a TCP reset, or cleanly once what was written has gone out. */
export function endConnection(socket: Socket, how: 'reset' | 'clean'): void {
  if (socket.destroyed) return;
  if (how === 'reset' && socket.writable) socket.resetAndDestroy();
  else socket.destroySoon();
}

function causeOf(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE') return 'the port is in use. Stop what has it, or pick another; port 0 picks a free one.';
  if (code === 'EACCES') return 'permission denied. Pick a port from 1024 up.';
  return `${printable(messageOf(error))}. Give an address of this machine as the host, such as 127.0.0.1 or 0.0.0.0.`;
}
