import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/cli.ts';

// As in docs/architecture.md.
const FOLDERS = `input time chance contract engine store faults journal judge scenario simulator control http client
  steps check library report tui cli`.split(/\s+/);
const ONLY_IN = {
  'better-sqlite3': ['store'],
  express: ['http'],
  chalk: ['report', 'tui', 'cli'],
  ink: ['tui'],
  react: ['tui'],
  commander: ['cli'],
};

const imports = readdirSync(join(ROOT, 'src'), { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\/.*\.tsx?$/.test(file))
  .flatMap((file) => {
    const source = readFileSync(join(ROOT, 'src', file), 'utf8');
    const targets = [...source.matchAll(/(?:from |import\()'([^']+)'/g)].map(([, target]) => target);
    return targets.map((target) => ({ file, folder: file.split('/')[0], target }));
  });

test('each folder imports only from those above it', () => {
  const upward = imports.filter(({ file, folder, target }) => {
    const [targetFolder, below] = join(file, '..', target).split(/[\\/]/);
    const isUpward = target.startsWith('.') && below && FOLDERS.indexOf(targetFolder) > FOLDERS.indexOf(folder);
    return isUpward || !FOLDERS.includes(folder);
  });
  expect(imports.length).toBeGreaterThan(100);
  expect(upward).toEqual([]);
});

test('the contract knows nothing of faults, SQL or HTTP', () => {
  expect(imports.filter(({ folder, target }) => folder === 'contract' && /^node:(http|net)/.test(target))).toEqual([]);
});

test.each(Object.entries(ONLY_IN))('%s is used only in %s', (library, folders) => {
  expect(imports.filter(({ folder, target }) => target === library && !folders.includes(folder))).toEqual([]);
});
