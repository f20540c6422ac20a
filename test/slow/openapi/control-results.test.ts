import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { controlResults } from '../../../scripts/control-results.ts';
import { packagePath } from '../../../src/package-root.ts';

test('assets/control-results.json is up to date; if not, run npm run schema', () => {
  expect(JSON.parse(readFileSync(packagePath('assets/control-results.json'), 'utf8'))).toEqual(controlResults());
});
