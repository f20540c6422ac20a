import { Option } from 'commander';
import { blaming, InputError } from '../base/input/input-error.ts';
import { printable, quoted } from '../base/input/printable.ts';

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

export const portNumber = wholeNumber(0, 65_535);
export const portFlag = (description: string): Option => flag('--port <number>', description, portNumber);
export const seedFlag = (): Option => flag('--seed <number>', 'decides every chance (default: random)', wholeNumber(0));
export const wireFlag = (): Option =>
  flag('--wire <file>', "the real API's shape, where you know it; see noryo-sim wire", notEmpty);
export const controlTokenFlag = (): Option =>
  flag('--control-token <token>', 'for the control API beyond loopback (or NORYO_SIM_CONTROL_TOKEN)', notEmpty);
