import { randomBytes } from 'node:crypto';
import { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Express } from 'express';
import { Simulation, type SimulationOptions } from '../simulator/simulation.ts';
import { type Guard, readControlToken } from './control-guard.ts';
import { createApp } from './create-app.ts';
import { Listener } from './listener.ts';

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
  const listener = listenerFor(createApp(simulation, guard, cors));
  const address = await listener.start(host, port).catch((error) => {
    simulation.close();
    throw error;
  });
  guard.isExposed = !/^(127\.|::1$|::ffff:127\.)/.test(address.address);
  const generatedToken = guard.isExposed && !guard.token ? randomBytes(16).toString('hex') : undefined;
  guard.token ??= generatedToken;

  async function close(): Promise<void> {
    simulation.close();
    await listener.stop();
  }
  return { simulation, url: originOf(address), controlToken: guard.token, generatedToken, close };
}

/** Express swaps the prototype of each request and response, which halves throughput, unless they are born with it. */
function listenerFor(app: Express): Listener {
  class AppRequest extends IncomingMessage {}
  class AppResponse extends ServerResponse {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response);
  return new Listener(app, { IncomingMessage: AppRequest, ServerResponse: AppResponse as typeof ServerResponse });
}

function originOf({ address, family, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address;
  return `http://${host}:${port}`;
}
