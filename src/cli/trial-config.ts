import { dirname, resolve } from 'node:path';
import type { Command, Option } from 'commander';
import * as z from 'zod';
import { InputError } from '../base/input/input-error.ts';
import { commaSeparated, findName, unknownName } from '../base/input/names.ts';
import { quoted } from '../base/input/printable.ts';
import { expected, isMapping, trueOrFalse, validate } from '../base/input/schema.ts';
import { suitesNamed } from '../check/trials/select.ts';
import type { Wire } from '../noryo/wire/wire.ts';
import { inlineWire } from '../simulator/scenario/load-wire.ts';
import { readYamlFile } from '../simulator/scenario/read-yaml.ts';
import { type ConfigService, readServices } from './config-services.ts';

const REPEATABLE = ['suite', 'scenario', 'skip', 'allow', 'env', 'assert', 'reach'];
/** These say together which trials run, so one as a flag replaces them all. */
const SELECTORS = ['suite', 'scenario', 'skip'];

/** What a config has that no flag can say. */
interface Configured {
  /** A list of words, or a line for the shell. */
  command?: string[] | string;
  services?: ConfigService[];
  /** Written out in the file, and not named. */
  wire?: Wire;
}

/** Gives `command` the options in its `--config` file, where no flag has. Returns the rest. */
export function applyConfig(command: Command, file: string): Configured {
  const { value, locate } = readYamlFile(
    file,
    z.record(z.string(), z.unknown(), expected('a mapping, such as suite: recovery')),
  );
  // One file serves both `check` and `fuzz`, so each passes over the other's options.
  const siblings = (command.parent?.commands ?? []).filter(({ options }) =>
    options.some(({ long }) => long === '--config'),
  );
  const known = new Set(
    siblings.flatMap(({ options }) => options.flatMap((option) => (option.negate ? [] : option.name()))),
  );
  const names = [...known, 'command', 'services'].filter((name) => name !== 'config');
  const isFlag = (name: string): boolean => command.getOptionValueSource(name) === 'cli';
  const isSelected = isFlag('suite') || isFlag('scenario');
  const seen = new Set<string>();
  const errors: string[] = [];
  const configured: Configured = {};

  for (const [typed, given] of Object.entries(value)) {
    const name = findName(typed, names);
    const option = command.options.find((candidate) => candidate.name() === name);
    try {
      if (findName(typed, ['no-results'])) throw new InputError(`in a config, write "results: false".`);
      if (name === undefined) throw new InputError(unknownName('field', typed, names));
      if (seen.has(name)) throw new InputError(`"${name}" is given twice. Keep one.`);
      seen.add(name);
      if (given === null) continue;
      if (name === 'command')
        configured.command = Array.isArray(given) ? wordsOf(name, given) : wordsOf(name, [given])[0];
      if (name === 'services') configured.services = readServices(given);
      if (name === 'wire' && isMapping(given)) configured.wire = inlineWire(given);
      if (!option || (name === 'wire' && configured.wire)) continue;
      const attribute = option.attributeName();
      const value = name === 'results' && /^false$/i.test(String(given)) ? false : valueFor(option, given);
      const read = name === 'cwd' ? resolve(dirname(file), String(value)) : value;
      // Checked here as well, where the error can name its line.
      if (name === 'suite') suitesNamed(commaSeparated(read as string[]));
      if (name === 'env' && isFlag(name)) command.setOptionValueWithSource('configEnv', read, 'config');
      if (name === 'scenario') command.setOptionValueWithSource('configScenario', read, 'config');
      // --suite alone keeps the file's skips, but --scenario names just what is to run.
      const isReplaced = SELECTORS.includes(name) && (name === 'skip' ? isFlag('scenario') : isSelected);
      if (!isFlag(attribute) && !isReplaced) command.setOptionValueWithSource(attribute, read, 'config');
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(`${locate([typed, ...error.path.slice(1)])}: ${error.message.replace(/^--/, '')}`);
    }
  }
  const rival = ['service', 'ready'].find((name) => command.getOptionValueSource(name) === 'config');
  if (configured.services && rival) {
    errors.push(`${locate([rival])}: "${rival}" is for a lone service. Move it under "services", or remove that.`);
  }
  if (errors.length > 0) throw new InputError(errors.slice(0, 20).join('\n'));
  return configured;
}

/** Reads a field as its flag would be read. */
function valueFor(option: Option, given: unknown): unknown {
  const name = option.name();
  if (!option.required) return validate(z.object({ [name]: trueOrFalse() }), { [name]: given })[name];
  const isPairs = name === 'env' && isMapping(given);
  const items = isPairs
    ? Object.entries(given).map(([key, text]) => `${key}=${wordsOf(name, [text ?? ''])}`)
    : [given].flat();
  if (Array.isArray(given) && !REPEATABLE.includes(name))
    throw new InputError(`${name}: expected one value, got a list.`);
  return wordsOf(name, items).reduce<unknown>((previous, word) => option.parseArg?.(word, previous), undefined);
}

function wordsOf(name: string, items: unknown[]): string[] {
  return items.map((item) => {
    if (typeof item !== 'object') return String(item);
    throw new InputError(
      `${name}: expected text, got ${quoted(item)}. Quote text that starts with { or [, or has ": " in it.`,
    );
  });
}
