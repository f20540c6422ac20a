import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { SUITES } from '../src/check/trials/list.ts';
import { FAULT_NAMES } from '../src/simulator/faults/list.ts';
import { ROOT } from './support/cli.ts';

// As in docs/contributing/architecture.md.
const FOLDERS =
  `base/common base/input base/time base/chance noryo/contract noryo/wire noryo/engine noryo/store simulator/faults simulator/journal
  simulator/scenario simulator judge server check/worker check workshop report library tui cli`.split(/\s+/);
const folderOf = (file) => FOLDERS.find((folder) => file.startsWith(`${folder}/`));
const ONLY_IN = {
  'better-sqlite3': ['noryo/store'],
  express: ['server'],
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
    return targets.map((target) => ({ file, folder: folderOf(file), target }));
  });

test('each folder imports only from those above it', () => {
  const inFolders = imports.filter(({ file }) => file.includes('/'));
  const upward = inFolders.filter(({ file, folder, target }) => {
    const isUpward =
      target.startsWith('.') && FOLDERS.indexOf(folderOf(posix.join(file, '..', target))) > FOLDERS.indexOf(folder);
    return isUpward || !FOLDERS.includes(folder);
  });
  expect(imports.length).toBeGreaterThan(100);
  expect(upward).toEqual([]);
});

test('the contract knows nothing of faults, SQL or HTTP', () => {
  expect(
    imports.filter(({ folder, target }) => folder === 'noryo/contract' && /^node:(http|net)/.test(target)),
  ).toEqual([]);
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
  expect(
    namedIn(/^judge\/(?!causes|words|findings)/, [
      ...FAULT_NAMES.filter((name) => name !== 'kill'),
      ...trials,
      'happy-path',
    ]),
  ).toEqual([]);
  expect(namedIn(/^check\/(?!trials|fuzz)/, [...trials, 'happy-path'])).toEqual([]);
});

test('the judge decides without the words that explain it', () => {
  const isWording = (path) => /^judge\/(causes|words|findings)\//.test(path);
  const deciding = imports.filter(({ file, folder }) => folder === 'judge' && !isWording(file));
  expect(deciding.filter(({ file, target }) => isWording(posix.join(file, '..', target)))).toEqual([]);
});
