import { statSync, writeFileSync } from 'node:fs';
import { orNull } from '../common/or-null.ts';
import { findName } from '../input/names.ts';
import { isAppendedTo, kindOfOwnFile } from './own-files.ts';

const REPORT_FLAGS = ['html', 'markdown', 'junit'];

/**
 * An old report must never pass for a new one, so those that this command would write are voided first of all. It
 * reads the words itself, since the very mistake that ends the run may be among them. Only a file of ours is touched.
 */
export async function voidOldReports(words: string[]): Promise<void> {
  const own = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
  if (own.includes('--help') || own.includes('-h')) return;
  const valueOfFlag = (name: string): string | undefined =>
    own
      .flatMap((word, place) =>
        word === `--${name}` ? (own[place + 1] ?? []) : (word.split(`--${name}=`, 2)[1] ?? []),
      )
      .at(-1);
  const configured = await fieldsOf(valueOfFlag('config'));
  for (const name of REPORT_FLAGS) {
    const file = valueOfFlag(name) ?? configured.find(([typed]) => findName(typed, [name]))?.[1];
    if (typeof file === 'string') voidReport(file);
  }
}

async function fieldsOf(config: string | undefined): Promise<[string, unknown][]> {
  // A pipe can be read only once.
  if (config === undefined || !orNull(() => statSync(config).isFile())) return [];
  const { readText } = await import('../scenario/read-text.ts');
  const { readYaml } = await import('../scenario/read-yaml-file.ts');
  try {
    return Object.entries(readYaml(config, readText(config, 1)).value ?? {});
  } catch {
    // The command says what is wrong with it.
    return [];
  }
}

function voidReport(file: string): void {
  const standIn = !isAppendedTo(file) && kindOfOwnFile(file)?.standIn;
  // The command says so if it cannot write there.
  if (standIn) orNull(() => writeFileSync(file, standIn));
}
