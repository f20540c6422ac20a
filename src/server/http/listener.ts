import { createServer, type Server as HttpServer, type RequestListener } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import { type Connection, connections, endWhenIdle } from './connection.ts';
import { claimPort, listen, reservePort } from './ports.ts';

export interface ListenerOptions {
  /** Resolves a new connection to the socket that HTTP is spoken on, which may be a TLS one. Default: as it is. */
  unwrap?: (raw: Socket, serve: (socket: Socket) => void) => void;
  /** Asked of each new connection. A stalled one is read, and never answered. */
  stalls?: () => boolean;
  onUnreadable(error: Error, socket: Socket): void;
  /** A client has reset its connection. */
  onClientReset?: () => void;
}

/** A port and its raw sockets. It knows nothing of routes or simulations, and can close the port and open it again. */
export class Listener {
  readonly #http: HttpServer;
  readonly #connections = new Set<Connection>();
  #server: Server | undefined;
  #address: AddressInfo | undefined;
  /** While the port is closed only for a while: the function that ends its reservation. */
  #release: (() => void) | undefined;

  constructor(
    handler: RequestListener,
    private readonly options: ListenerOptions,
  ) {
    // An idle connection is never closed: a client that used it just then would meet a fault that nobody armed.
    const noTimeouts = { keepAliveTimeout: 0, headersTimeout: 0, requestTimeout: 0 };
    this.#http = createServer(noTimeouts, (request, response) => {
      (connections.get(request.socket) as Connection).response = response;
      handler(request, response);
    });
    // Without this switch, which Node's types leave out, a client that half-closes loses its answer.
    Object.assign(this.#http, { httpAllowHalfOpen: true });
    this.#http.on('clientError', (error: NodeJS.ErrnoException, socket: Socket) => {
      if (error.code === 'ECONNRESET') options.onClientReset?.();
      options.onUnreadable(error, socket);
    });
  }

  get isOpen(): boolean {
    return this.#server !== undefined;
  }

  async start(host: string, port: number): Promise<AddressInfo> {
    this.#server = await claimPort(host, port, (raw) => this.#accept(raw));
    this.#address = this.#server.address() as AddressInfo;
    return this.#address;
  }

  /** Closes the port at once, as a deploy does: idle connections end now, and the others after their answer. */
  pause(): void {
    this.#closePort();
    this.#release = reservePort(this.#address as AddressInfo);
    for (const connection of this.#connections) endWhenIdle(connection);
  }

  async resume(): Promise<void> {
    const { address, port } = this.#address as AddressInfo;
    this.#server = await listen(address, port, (raw) => this.#accept(raw));
    this.#endReservation();
  }

  /** Closes the port and every connection. */
  async stop(): Promise<void> {
    this.#closePort();
    this.#endReservation();
    const closings = [...this.#connections].map(({ raw }) => new Promise((done) => raw.once('close', done).destroy()));
    await Promise.all(closings);
  }

  #closePort(): void {
    this.#server?.close();
    this.#server = undefined;
  }

  #endReservation(): void {
    this.#release?.();
    this.#release = undefined;
  }

  #accept(raw: Socket): void {
    const connection = { raw };
    this.#connections.add(connection);
    raw.once('close', () => this.#connections.delete(connection));
    raw.on('error', () => raw.destroy());
    const serve = (socket: Socket): void => {
      connections.set(socket, connection);
      this.#http.emit('connection', socket);
    };
    const { stalls, unwrap } = this.options;
    if (stalls?.()) raw.once('end', () => raw.destroy()).resume();
    else if (unwrap) unwrap(raw, serve);
    else serve(raw);
  }
}
