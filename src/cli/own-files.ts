import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { orNull } from '../base/common/or-null.ts';
import { startOfFile } from '../base/input/start-of-file.ts';

const UNFINISHED = 'The last run did not get as far as a report. Its output says why.';
const START_BYTES = 1024;

/** How each kind of file that we write begins, and what stands in for a report until a run has ended. */
const KINDS: { beginning: RegExp; standIn?: string }[] = [
  {
    beginning: /^<!doctype html>.*<title>(Pass|Fail|Inconclusive|Incomplete)(, incomplete)?: noryo-sim/s,
    standIn: `<!doctype html><html lang="en"><meta charset="utf-8"><title>Incomplete: noryo-sim</title><h1>Incomplete</h1><p>${UNFINISHED}</p></html>\n`,
  },
  {
    beginning: /^# noryo-sim( \w+)?: (PASS|FAIL|INCONCLUSIVE|INCOMPLETE)\b/,
    standIn: `# noryo-sim: INCOMPLETE\n\n${UNFINISHED}\n`,
  },
  {
    beginning: /^<\?xml[^>]*>\s*<testsuites>\s*<testsuite name="noryo-sim[ "]/,
    standIn: `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n  <testsuite name="noryo-sim" tests="1" failures="0" errors="1">\n    <testcase classname="noryo-sim" name="incomplete"><error type="incomplete" message="${UNFINISHED}"/></testcase>\n  </testsuite>\n</testsuites>\n`,
  },
  {
    beginning:
      /^(\{\s*)?"?description"?: "?(The faults that broke a client under noryo-sim fuzz|What happened to a client, as noryo-sim saved it)\./,
  },
];

/** Other programs write to these files too, so we append to them. */
export function isAppendedTo(file: string): boolean {
  const summary = process.env.GITHUB_STEP_SUMMARY;
  return /^\/dev\/(stdout|stderr|fd\/\d+)$/.test(file) || (Boolean(summary) && resolve(file) === resolve(`${summary}`));
}

/** Undefined unless it is a file that we wrote. */
export function kindOfOwnFile(file: string): (typeof KINDS)[number] | undefined {
  const start = orNull(() => statSync(file).isFile() && startOfFile(file, START_BYTES)) || '';
  return KINDS.find(({ beginning }) => beginning.test(start));
}
