import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { SUITES } from '../src/check/trials/list.ts';
import { FAULT_NAMES } from '../src/faults/list.ts';
import { ROOT } from './support/cli.ts';

// As in docs/contributing/architecture.md.
const FOLDERS =
  `common input time chance contract wire engine store faults journal judge findings scenario simulator control http client
  steps check report library tui cli`.split(/\s+/);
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
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) => {
    const source = readFileSync(join(ROOT, 'src', file), 'utf8');
    const targets = [...source.matchAll(/(?:from |import |import\()'([^']+)'/g)].map(([, target]) => target);
    return targets.map((target) => ({ file, folder: file.split('/')[0], target }));
  });

test('each folder imports only from those above it', () => {
  const inFolders = imports.filter(({ file }) => file.includes('/'));
  const upward = inFolders.filter(({ file, folder, target }) => {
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

test('no files import each other in a circle, even for types', () => {
  const local = imports.filter(({ target }) => target.startsWith('.'));
  const circles = [];
  const finished = new Set();
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    else if (!finished.has(file)) {
      for (const { target } of local.filter((each) => each.file === file)) {
        visit(posix.join(file, '..', target), [...path, file]);
      }
      finished.add(file);
    }
  }
  for (const { file } of local) visit(file, []);
  expect(circles).toEqual([]);
});

test('the judge names no fault and no trial, and the runner no trial', () => {
  const trials = Object.values(SUITES).flatMap((suite) => suite.trials.map(({ name }) => name));
  const namedIn = (folder, names) =>
    [...new Set(imports.map(({ file }) => file))]
      .filter((file) => folder.test(file))
      .flatMap((file) => {
        const source = readFileSync(join(ROOT, 'src', file), 'utf8');
        return names.filter((name) => source.includes(`'${name}'`)).map((name) => `${file}: ${name}`);
      });
  // `kill` is also the kind of an event in a timeline.
  expect(namedIn(/^judge\//, [...FAULT_NAMES.filter((name) => name !== 'kill'), ...trials, 'happy-path'])).toEqual([]);
  expect(namedIn(/^check\/(?!trials|search)/, [...trials, 'happy-path'])).toEqual([]);
});
