import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Express } from 'express';
import { InputError, messageOf } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';
import { Simulation, type SimulationOptions } from '../simulator/simulation.ts';
import { type Guard, readControlToken } from './control-guard.ts';
import { createApp } from './create-app.ts';

const CONNECTION_BACKLOG = 4096;

export interface ServerOptions extends SimulationOptions {
  /** Default 0, which picks a free one. */
  port?: number;
  host?: string;
  /** Default: `NORYO_SIM_CONTROL_TOKEN`. Beyond loopback, one is generated if there is none. */
  controlToken?: string;
  cors?: boolean;
}

export interface RunningServer {
  simulation: Simulation;
  /** An origin at which this machine reaches it. */
  url: string;
  controlToken: string | undefined;
  /** The control token, if nobody knows it but us. */
  generatedToken: string | undefined;
  /** Cuts what is in flight, and leaves nothing that keeps the process alive. */
  close(): Promise<void>;
}

/** Starts a simulation, and serves it once its start-up rules are armed. */
export async function startServer(options: ServerOptions = {}): Promise<RunningServer> {
  const { port = 0, host = '127.0.0.1', cors = false } = options;
  const guard: Guard = { token: readControlToken(options.controlToken), isExposed: true };
  const simulation = new Simulation(options);
  const server = leanServer(createApp(simulation, guard, cors));
  try {
    await once(server.listen({ port, host, backlog: CONNECTION_BACKLOG }), 'listening');
  } catch (error) {
    simulation.close();
    throw new InputError(`cannot listen on ${printable(host)}:${port}: ${causeOf(error)}`);
  }

  const address = server.address() as AddressInfo;
  guard.isExposed = !/^(127\.|::1$|::ffff:127\.)/.test(address.address);
  const generatedToken = guard.isExposed && !guard.token ? randomBytes(16).toString('hex') : undefined;
  guard.token ??= generatedToken;

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    simulation.close();
    server.closeAllConnections();
    await closed;
  }
  return { simulation, url: originOf(address), controlToken: guard.token, generatedToken, close };
}

/** Express swaps the prototype of each request and response, which halves throughput, unless they are born with it. */
function leanServer(app: Express): Server {
  class AppRequest extends IncomingMessage {}
  class AppResponse extends ServerResponse {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response);
  // An idle connection is never closed: a client that reused it just then would meet a fault that nobody armed.
  const options = {
    IncomingMessage: AppRequest,
    ServerResponse: AppResponse as typeof ServerResponse,
    keepAliveTimeout: 0,
  };
  return createServer(options, app);
}

function originOf({ address, family, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address;
  return `http://${host}:${port}`;
}

function causeOf(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE') return 'the port is in use. Stop what has it, or pick another; port 0 picks a free one.';
  if (code === 'EACCES') return 'permission denied. Pick a port from 1024 up.';
  return `${printable(messageOf(error))}. Give an address of this machine as the host, such as 127.0.0.1 or 0.0.0.0.`;
}
