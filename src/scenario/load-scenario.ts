import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { FieldPath } from '../input/input-error.ts';
import { findName, requireName } from '../input/names.ts';
import { packagePath } from '../package-root.ts';
import { readYamlFile } from './read-yaml-file.ts';
import { type Scenario, scenarioSchema } from './scenario-schema.ts';

const EXTENSION = /\.(ya?ml|json)$/i;

export interface LoadedScenario extends Scenario {
  name: string;
  isBundled: boolean;
  /** `file:line` of a field. */
  locate(path: FieldPath): string;
}

/** A bundled scenario by its name, or else a file. `./hang` is the file, if there is one of that name. */
export function loadScenario(nameOrFile: string): LoadedScenario {
  const looksLikePath = /[./\\]/.test(nameOrFile);
  const isFile = (): boolean => existsSync(nameOrFile) && !statSync(nameOrFile).isDirectory();
  const isUsersOwn = looksLikePath || (!findName(nameOrFile, bundledScenarioNames()) && isFile());
  return isUsersOwn ? readScenario(nameOrFile, false) : loadBundledScenario(nameOrFile);
}

/** Never opens a path that the caller gave, so the control API may use it. */
export function loadBundledScenario(name: string): LoadedScenario {
  return readScenario(packagePath(`scenarios/${requireName('scenario', name, bundledScenarioNames())}.yaml`), true);
}

export function bundledScenarios(): LoadedScenario[] {
  return bundledScenarioNames().map(loadBundledScenario);
}

function bundledScenarioNames(): string[] {
  const files = readdirSync(packagePath('scenarios')).filter((file) => file.endsWith('.yaml'));
  return files.map((file) => file.replace(EXTENSION, '')).sort();
}

function readScenario(file: string, isBundled: boolean): LoadedScenario {
  const { value, locate } = readYamlFile(file, scenarioSchema);
  return { ...value, name: value.name ?? basename(file).replace(EXTENSION, ''), isBundled, locate };
}
