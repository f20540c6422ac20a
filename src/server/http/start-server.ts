import { randomBytes } from 'node:crypto';
import type { AddressInfo, Socket } from 'node:net';
import { InputError } from '../../base/input/input-error.ts';
import { Simulation, type SimulationOptions } from '../../simulator/simulation.ts';
import { type Guard, readControlToken } from './control-guard.ts';
import { Listener, type ListenerOptions } from './listener.ts';
import { PortKeeper } from './port-keeper.ts';
import { controlRoutes, mainRoutes } from './routes.ts';
import type { Credentials } from './tls/credentials.ts';
import { noteFailure, refuseUnreadable } from './unreadable-request.ts';

export interface ServerOptions extends SimulationOptions, Pick<ListenerOptions, 'onClientReset'> {
  /** Default 0, which picks a free one. */
  port?: number;
  host?: string;
  /** Default: `NORYO_SIM_CONTROL_TOKEN`. Beyond loopback, one is generated if there is none. */
  controlToken?: string;
  cors?: boolean;
  /** Serves TLS beside plain HTTP. `true` makes a new authority. */
  https?: boolean | Credentials;
  /** A second port for the control API, which no fault reaches. 0 picks a free one. */
  controlPort?: number;
}

export interface RunningServer {
  simulation: Simulation;
  /** An origin at which this machine reaches it. */
  url: string;
  /** The same port, as `http://`. */
  plainUrl: string;
  /** The control port's origin, as `http://`. */
  controlUrl: string | undefined;
  /** Under HTTPS, the authority's certificate in PEM. */
  ca: string | undefined;
  /** Under HTTPS, serves the connections that follow with another certificate. */
  replaceCertificate?(credentials: Credentials): void;
  /** Where a front end has saved `ca`. */
  caFile?: string;
  controlToken: string | undefined;
  /** The control token, if nobody knows it but us. */
  generatedToken: string | undefined;
  /** Resolves once the port is closed or open, as the rules want it. Rejects if it was taken while it was closed. */
  settled(): Promise<void>;
  /** Cuts what is in flight, and leaves nothing that keeps the process alive. */
  close(): Promise<void>;
}

/** Starts a simulation, and serves it once its start-up rules are armed. */
export async function startServer(options: ServerOptions = {}): Promise<RunningServer> {
  const { port = 0, host = '127.0.0.1', cors = false, controlPort, https } = options;
  const guard: Guard = { token: readControlToken(options.controlToken), isExposed: true };
  const credentials =
    https === true ? await (await import('./tls/make-credentials.ts')).makeCredentials(host) : https || undefined;
  const tls = credentials && (await import('./tls/unwrap.ts'));
  const simulation = new Simulation(options);
  const front =
    credentials && tls?.tlsOrPlain(credentials, (cause) => noteFailure(simulation, 'handshake-failed', cause));
  const shared = {
    unwrap: front?.unwrap,
    onUnreadable: (error: Error, socket: Socket) => refuseUnreadable(simulation, error, socket),
  };
  const listener = new Listener(mainRoutes(simulation, guard, cors), {
    ...shared,
    onClientReset: options.onClientReset,
    stalls: () => simulation.stallsNextConnection(),
  });
  let controlListener: Listener | undefined;

  try {
    const address = await listener.start(host, port);
    const plainUrl = originOf(address);
    const url = credentials ? plainUrl.replace('http', 'https') : plainUrl;
    guard.isExposed = !/^(127\.|::1$|::ffff:127\.)/.test(address.address);
    const generatedToken = guard.isExposed && !guard.token ? randomBytes(16).toString('hex') : undefined;
    guard.token ??= generatedToken;

    let controlUrl: string | undefined;
    if (controlPort !== undefined) {
      if (controlPort === address.port)
        throw new InputError(`the control port and the port are both ${controlPort}. Give each its own.`);
      controlListener = new Listener(controlRoutes(simulation, guard, url), shared);
      controlUrl = originOf(await controlListener.start(address.address, controlPort));
    }
    const keeper = new PortKeeper(listener, address.port, simulation);
    simulation.portSettled = () => keeper.settled();
    const close = async (): Promise<void> => {
      simulation.close();
      await Promise.all([keeper.stop(), controlListener?.stop()]);
    };
    return {
      simulation,
      url,
      plainUrl,
      controlUrl,
      ca: credentials?.ca,
      replaceCertificate: front?.replaceCertificate,
      controlToken: guard.token,
      generatedToken,
      settled: simulation.portSettled,
      close,
    };
  } catch (error) {
    simulation.close();
    await listener.stop();
    throw error;
  }
}

function originOf({ address, family, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address;
  return `http://${host}:${port}`;
}
