import { Option } from 'commander';
import { InputError } from '../base/input/input-error.ts';
import type { ServerOptions } from '../server/http/start-server.ts';
import type { Credentials } from '../server/http/tls/credentials.ts';
import { flag, notEmpty, seedFlag, wireFlag } from './flags.ts';

/** The flags with which `serve`, `check` and `fuzz` set up a simulator. */
export const simulatorFlags = (): Option[] => [
  flag('--host <address>', 'where to listen', notEmpty).default('127.0.0.1'),
  new Option('--https', 'serve TLS as well, under an authority made at start'),
  flag('--cert <file>', 'serve TLS with this PEM certificate', notEmpty),
  flag('--key <file>', "the certificate's private key, in PEM", notEmpty),
  seedFlag(),
  flag('--settings <file>', 'bounds and other settings, in YAML or JSON', notEmpty),
  flag('--merchants <file>', 'your own merchants, in YAML, JSON or CSV', notEmpty),
  wireFlag(),
];

export interface SimulatorFlags extends Partial<Record<'cert' | 'key' | 'settings' | 'merchants' | 'wire', string>> {
  host?: string;
  port?: number;
  https?: boolean;
  seed?: number;
}

type SimulatorSetup = Pick<ServerOptions, 'host' | 'port' | 'seed' | 'settings' | 'merchants' | 'wire'>;

/** Reads the files that the flags name. Any number of servers may share the result. */
export async function readSimulatorFlags(flags: SimulatorFlags): Promise<SimulatorSetup & { https?: Credentials }> {
  const { host, port, seed, settings, merchants, wire } = flags;
  return {
    ...{ host, port, seed, https: await readCredentials(flags) },
    settings: settings ? await readSettings(settings) : undefined,
    merchants: merchants
      ? (await import('../simulator/scenario/load-merchants.ts')).loadMerchants(merchants)
      : undefined,
    wire: wire ? (await import('../simulator/scenario/load-wire.ts')).loadWire(wire) : undefined,
  };
}

/** The user's own credentials, new ones for `--https` alone, or none. */
async function readCredentials({ https, cert, key, host }: SimulatorFlags): Promise<Credentials | undefined> {
  if (cert && key) return (await import('../server/http/tls/credentials.ts')).readCredentials(cert, key);
  if (cert || key)
    throw new InputError(`--cert and --key go together. Add ${cert ? '--key' : '--cert'}, or use --https alone.`);
  return https ? (await import('../server/http/tls/make-credentials.ts')).makeCredentials(host) : undefined;
}

async function readSettings(file: string): Promise<SimulatorSetup['settings']> {
  const { readYamlFile } = await import('../simulator/scenario/read-yaml.ts');
  return readYamlFile(file, (await import('../simulator/scenario/settings-schema.ts')).settingsSchema).value;
}
