import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { orNull } from '../common/or-null.ts';
import { findName } from '../input/names.ts';

const REPORT_FLAGS = ['html', 'markdown', 'junit'];
const UNFINISHED = 'The last run did not get as far as a report. Its output says why.';
const MAX_REPORT_BYTES = 64 * 2 ** 20;

/** How each kind of report begins, and what stands in for it until a run has ended. */
const KINDS: [RegExp, string][] = [
  [
    /^<!doctype html>.{0,600}<title>[^<]*noryo-sim/s,
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Incomplete: noryo-sim</title><h1>Incomplete</h1><p>${UNFINISHED}</p></html>\n`,
  ],
  [/^# noryo-sim/, `# noryo-sim: INCOMPLETE\n\n${UNFINISHED}\n`],
  [
    /^<\?xml.{0,100}<testsuite name="noryo-sim/s,
    `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n  <testsuite name="noryo-sim" tests="1" failures="0" errors="1">\n    <testcase classname="noryo-sim" name="incomplete"><error type="incomplete" message="${UNFINISHED}"/></testcase>\n  </testsuite>\n</testsuites>\n`,
  ],
];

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
  if (config === undefined || !isSmallFile(config)) return [];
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
  try {
    const text = isSmallFile(file) ? readFileSync(file, 'latin1') : '';
    const standIn = KINDS.find(([beginning]) => beginning.test(text))?.[1];
    if (standIn) writeFileSync(file, standIn);
  } catch {
    // The command says that it cannot write there.
  }
}

function isSmallFile(file: string): boolean {
  const stats = orNull(() => statSync(file));
  return stats?.isFile() === true && stats.size < MAX_REPORT_BYTES;
}
