import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { voidOldReports } from '../../src/cli/old-reports.ts';
import { scratchFile } from '../support/cli.ts';

const PASSED = '# noryo-sim check: PASS\n';

test('a flag inside a shell line is not taken for the name of a report', async () => {
  const [named, mentioned] = ['named.md', 'mentioned.md'].map((name) => scratchFile(name, PASSED));
  await voidOldReports(['check', `--markdown=${named}`, '--after', `publish --markdown=${mentioned}`]);
  expect(readFileSync(named, 'utf8')).toContain('INCOMPLETE');
  expect(readFileSync(mentioned, 'utf8')).toBe(PASSED);
});
