import { Option } from 'commander';
import type { Settings } from '../contract/settings.ts';
import type { Merchants } from '../engine/merchants.ts';
import type { Credentials } from '../http/tls/credentials.ts';
import { blaming, InputError } from '../input/input-error.ts';
import { printable, quoted } from '../input/printable.ts';
import type { Wire } from '../wire/wire.ts';

export const DEFAULT_PORT = 4820;

/** A flag whose value `parse` reads. Its errors name the flag. */
export function flag<Value>(
  flags: string,
  description: string,
  parse: (written: string, previous: Value) => Value,
): Option {
  const option = new Option(flags, description);
  return option.argParser((written, previous: Value) =>
    blaming(`${option.long}`, () => {
      // commander takes the next word for the value, whatever it is.
      if (written === '--' || (flags.endsWith('file>') && written.startsWith('--')))
        throw new InputError(`its value is missing. Give it before ${printable(written)}, as in: ${flags}`);
      return parse(written, previous);
    }),
  );
}

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (written: string) => number {
  return (written) => {
    const value = /^\s*\+?\d+\s*$/.test(written) ? Number(written) : Number.NaN;
    if (value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `from ${min} up` : `from ${min} to ${max}`;
    throw new InputError(`expected a whole number ${range}, got ${quoted(written)}.`);
  };
}

/** An unset shell variable gives an empty value, which must not pass for a default. */
export function notEmpty(written: string): string {
  if (written.trim() === '') throw new InputError('the value is empty.');
  return written;
}

export function repeatable(written: string, previous: string[] = []): string[] {
  return [...previous, notEmpty(written)];
}

export const portFlag = (description: string): Option => flag('--port <number>', description, wholeNumber(0, 65_535));
export const hostFlag = (): Option => flag('--host <address>', 'where to listen', notEmpty).default('127.0.0.1');
export const seedFlag = (): Option => flag('--seed <number>', 'decides every chance (default: random)', wholeNumber(0));
export const settingsFlag = (): Option =>
  flag('--settings <file>', 'bounds and other settings, in YAML or JSON', notEmpty);
export const merchantsFlag = (): Option =>
  flag('--merchants <file>', 'your own merchants, in YAML, JSON or CSV', notEmpty);
export const wireFlag = (): Option =>
  flag('--wire <file>', "the real API's shape, where you know it; see noryo-sim wire", notEmpty);
export const controlTokenFlag = (): Option =>
  flag('--control-token <token>', 'for the control API beyond loopback (or NORYO_SIM_CONTROL_TOKEN)', notEmpty);

export const httpsFlags = (): Option[] => [
  new Option('--https', 'serve TLS as well, under an authority made at start'),
  flag('--cert <file>', 'serve TLS with this PEM certificate', notEmpty),
  flag('--key <file>', "the certificate's private key, in PEM", notEmpty),
];

export interface HttpsFlags {
  https?: boolean;
  cert?: string;
  key?: string;
}

/** The user's own credentials, new ones for `--https` alone, or none. */
export async function readHttpsFlags({
  https,
  cert,
  key,
  host,
}: HttpsFlags & { host?: string }): Promise<Credentials | undefined> {
  if (cert && key) return (await import('../http/tls/credentials.ts')).readCredentials(cert, key);
  if (cert || key)
    throw new InputError(`--cert and --key go together. Add ${cert ? '--key' : '--cert'}, or use --https alone.`);
  return https ? (await import('../http/tls/make-credentials.ts')).makeCredentials(host) : undefined;
}

export async function readSettingsFlag(file: string | undefined): Promise<Partial<Settings> | undefined> {
  if (file === undefined) return undefined;
  const { readYamlFile } = await import('../scenario/read-yaml.ts');
  const { settingsSchema } = await import('../scenario/settings-schema.ts');
  return readYamlFile(file, settingsSchema).value;
}

/** The result is `startServer`'s `merchants`, and any number of servers may share it. */
export async function readMerchantsFlag(file: string | undefined): Promise<Merchants | undefined> {
  return file === undefined ? undefined : (await import('../scenario/load-merchants.ts')).loadMerchants(file);
}

export async function readWireFlag(file: string | undefined): Promise<Wire | undefined> {
  return file === undefined ? undefined : (await import('../scenario/load-wire.ts')).loadWire(file);
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}
