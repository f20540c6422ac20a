import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

export interface Connection {
  /** The TCP socket. Under TLS, requests arrive on another that wraps it. */
  raw: Socket;
  /** The response to its latest request. */
  response?: ServerResponse;
  /** It ends after the answer that is under way. */
  isEnding?: boolean;
}

/** By the socket that HTTP is spoken on. */
export const connections = new WeakMap<Socket, Connection>();

export function rawSocketOf(socket: Socket): Socket {
  return connections.get(socket)?.raw ?? socket;
}

/** Ends a request's connection with a TCP reset, or cleanly once what was written has gone out. */
export function endConnection(socket: Socket, how: 'reset' | 'clean'): void {
  if (socket.destroyed) return;
  // A TLS socket cannot be reset.
  if (how === 'reset' && socket.writable) rawSocketOf(socket).resetAndDestroy();
  else socket.destroySoon();
}

/** Ends a connection at once if it is idle, or else after the answer that is under way. */
export function endWhenIdle(connection: Connection): void {
  const { raw, response, isEnding } = connection;
  if (!response || response.writableFinished) return void raw.destroy();
  if (isEnding) return;
  connection.isEnding = true;
  response.shouldKeepAlive = false;
  const { socket } = response.req;
  response.once('finish', () => socket.destroySoon());
}
