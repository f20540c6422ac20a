import { statSync, writeFileSync } from 'node:fs';
import { orNull } from '../base/common/or-null.ts';
import { findName } from '../base/input/names.ts';
import { isAppendedTo, kindOfOwnFile } from './own-files.ts';

const REPORT_FLAGS = ['html', 'markdown', 'junit'];

/**
 * Replaces the reports of an earlier run first of all, so that none passes for this run's. It parses the arguments
 * itself, because commander stops at a bad one. Only a file that we wrote is touched.
 */
export async function voidOldReports(words: string[]): Promise<void> {
  const own = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
  if (own.includes('--help') || own.includes('-h')) return;
  const configured = await fieldsOf(valueOfFlag('--config', own));
  for (const name of REPORT_FLAGS) {
    const file = valueOfFlag(`--${name}`, own) ?? configured.find(([typed]) => findName(typed, [name]))?.[1];
    if (typeof file === 'string') voidReport(file);
  }
}

function valueOfFlag(flag: string, words: string[]): string | undefined {
  const spaced = words.flatMap((word) => (word.startsWith(`${flag}=`) ? [flag, word.slice(flag.length + 1)] : word));
  return spaced.findLast((_, place) => spaced[place - 1] === flag);
}

async function fieldsOf(config: string | undefined): Promise<[string, unknown][]> {
  // A pipe can be read only once.
  if (config === undefined || !orNull(() => statSync(config).isFile())) return [];
  const { readYaml } = await import('../simulator/scenario/read-yaml.ts');
  // The command itself reports a config that cannot be read.
  return Object.entries(orNull(() => readYaml(config).value) ?? {});
}

function voidReport(file: string): void {
  const standIn = !isAppendedTo(file) && kindOfOwnFile(file)?.standIn;
  // The command says so if it cannot write there.
  if (standIn) orNull(() => writeFileSync(file, standIn));
}
