import * as z from 'zod';
import { InputError } from '../base/input/input-error.ts';
import { quoted } from '../base/input/printable.ts';
import { expected, fields, isMapping, validate } from '../base/input/schema.ts';

const MAX_SERVICES = 16;
/** A name that is a number would lose its place in the order. */
const NAME = /^\p{L}[\p{L}\d._-]{0,29}$/u;

export interface ConfigService {
  name: string;
  run: string;
  ready?: string | null;
}

/** YAML reads the shell line `true` as a boolean. */
const line = z.preprocess(
  (value) => (typeof value === 'boolean' ? String(value) : value),
  z.string(expected('a shell line')).trim().min(1, 'is empty. Give a shell line.'),
);
const service = fields({ run: line, ready: line.nullish() });

/** A config's `services`, in the order in which they are written. One with no `ready` may be just its line. */
export function readServices(given: unknown): ConfigService[] {
  const refuse = (message: string, ...path: string[]): never => {
    throw new InputError(`services: ${message}`, { path: ['services', ...path] });
  };
  const entries = isMapping(given) ? Object.entries(given) : [];
  if (entries.length === 0) refuse('expected a name for each service, such as worker: { run: node worker.js }.');
  if (entries.length > MAX_SERVICES) refuse(`there are ${entries.length}. The limit is ${MAX_SERVICES}.`);
  return entries.map(([name, value]) => {
    if (!NAME.test(name) || name === 'command') {
      refuse(`${quoted(name)} cannot name a service. Use a short word, such as web or worker.`, name);
    }
    const schema = z.object({ services: z.object({ [name]: service }) });
    const { services } = validate(schema, { services: { [name]: typeof value === 'string' ? { run: value } : value } });
    return { name, ...(services[name] as Omit<ConfigService, 'name'>) };
  });
}
