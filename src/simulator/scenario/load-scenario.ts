import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { type FieldPath, InputError } from '../../base/input/input-error.ts';
import { findName, unknownName } from '../../base/input/names.ts';
import { printable } from '../../base/input/printable.ts';
import { validate } from '../../base/input/schema.ts';
import type { Merchants } from '../../noryo/engine/merchants.ts';
import { packagePath } from '../../package-root.ts';
import { FAULT_NAMES } from '../faults/list.ts';
import { loadMerchants } from './load-merchants.ts';
import { readYamlFile } from './read-yaml.ts';
import { type Scenario, scenarioSchema } from './scenario-schema.ts';

const EXTENSION = /\.(ya?ml|json)$/i;

export interface LoadedScenario extends Omit<Scenario, 'merchants'> {
  merchants?: Merchants;
  name: string;
  isBundled: boolean;
  /** `file:line` of a field. */
  locate(path: FieldPath): string;
}

/** A bundled scenario by its name, or else a file. `./hang` is the file, if there is one of that name. */
export function loadScenario(nameOrFile: string): LoadedScenario {
  return isUsersOwn(nameOrFile) ? readScenario(nameOrFile, false) : loadBundledScenario(nameOrFile);
}

export function isUsersOwn(nameOrFile: string): boolean {
  const looksLikePath = /[./\\]/.test(nameOrFile);
  const isFile = (): boolean => existsSync(nameOrFile) && !statSync(nameOrFile).isDirectory();
  return looksLikePath || (!findName(nameOrFile, bundledScenarioNames()) && isFile());
}

/** What the library takes for a scenario: a bundled name, a file, or the scenario itself. */
export function scenarioFrom(given: unknown): Pick<LoadedScenario, 'faults' | 'seed' | 'settings' | 'merchants'> {
  if (typeof given === 'string') return toArm(loadScenario(given));
  const scenario = toArm(validate(scenarioSchema, given));
  return { ...scenario, merchants: loadMerchants(scenario.merchants) };
}

/** Refuses one that has only steps, since any client would pass it. */
export function toArm<Given extends Omit<Scenario, 'merchants'> & { merchants?: unknown }>(scenario: Given): Given {
  const { name = 'this scenario', steps, faults, settings, merchants } = scenario;
  if (!steps?.length || faults?.length || settings || merchants) return scenario;
  throw new InputError(
    `${printable(name)} has no faults, so arming it would test nothing. Only noryo-sim run plays its steps. To test your client, have it make those calls and look at the bill. For a second import, use testClient or check --scenario reimport.`,
  );
}

/** Never opens a path that the caller gave, so the control API may use it. */
export function loadBundledScenario(typed: string): LoadedScenario {
  const names = bundledScenarioNames();
  const name = findName(typed, names);
  if (name === undefined) throw new InputError(unknownScenario(typed, names));
  return readScenario(packagePath(`scenarios/${name}.yaml`), true);
}

export function unknownScenario(typed: string, names: string[]): string {
  const fault = findName(typed, FAULT_NAMES);
  return fault
    ? `${fault} is a fault, not a scenario. Inject it, or list it under "faults" in a scenario file.`
    : unknownName('scenario', typed, names);
}

export function bundledScenarios(): LoadedScenario[] {
  return bundledScenarioNames().map(loadBundledScenario);
}

export function bundledScenarioNames(): string[] {
  const files = readdirSync(packagePath('scenarios')).filter((file) => file.endsWith('.yaml'));
  return files.map((file) => file.replace(EXTENSION, '')).sort();
}

function readScenario(file: string, isBundled: boolean): LoadedScenario {
  const { value, locate } = readYamlFile(file, scenarioSchema);
  const source = value.merchants;
  const isRelative = typeof source === 'string' && !isAbsolute(source);
  const merchants = loadMerchants(isRelative ? join(dirname(file), source) : source);
  return { ...value, merchants, name: value.name ?? basename(file).replace(EXTENSION, ''), isBundled, locate };
}
