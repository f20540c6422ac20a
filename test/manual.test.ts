import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { SUITES } from '../src/check/trials/list.ts';
import { FAULT_NAMES } from '../src/simulator/faults/list.ts';
import { ROOT } from './support/cli.ts';
import { filesIn, MANUAL, read } from './support/manual.ts';

const prose = (page) => read(page).replace(/^```.*?^```/gms, '');

const RECIPES = ['celery', 'pg-boss', 'bullmq'].map((name) => `examples/stacks/${name}/README.md`);

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

const linksIn = (page) =>
  [...prose(page).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) => {
    const [path, anchor] = link.split('#');
    return { page, target: path ? posix.join(posix.dirname(page), path) : page, anchor };
  });

const resolves = ({ target, anchor }) =>
  existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));

const FOR_USERS = ['README.md', ...MANUAL, ...RECIPES];

test('every link and anchor resolves', () => {
  const links = [...FOR_USERS, 'CONTRIBUTING.md', ...filesIn('docs/contributing', '.md')].flatMap(linksIn);
  expect(links).toContainEqual({ page: 'README.md', target: 'docs/terms.md' });
  expect(links.filter((link) => !resolves(link))).toEqual([]);
});

test('a page for users links only to what the package holds', () => {
  const { files } = JSON.parse(read('package.json'));
  const isIn = (target, entries) => entries.some((entry) => `${target}/`.startsWith(`${entry}/`));
  const isPacked = ({ target }) => isIn(target, files) && !isIn(`!${target}`, files);
  expect(FOR_USERS.flatMap(linksIn).filter((link) => !isPacked(link))).toEqual([]);
});

test("the README's table has every page, and its count of faults is right", () => {
  const [opening, table] = read('README.md').split('## Manual');
  expect(MANUAL.filter((page) => !table.includes(`(${page})`))).toEqual([]);
  expect(opening).toContain(`[${FAULT_NAMES.length} faults]`);
});

test.each([
  ['docs/faults.md', FAULT_NAMES],
  ['docs/check.md', Object.values(SUITES).flatMap(({ trials }) => trials.map(({ name }) => name))],
  ['docs/scenarios.md', filesIn('scenarios', '.yaml').map((file) => posix.basename(file, '.yaml'))],
])('%s has a row for each of its kind', (page, names) => {
  const firstCells = read(page)
    .match(/^\|[^|]*/gm)
    .join('');
  expect(names.filter((name) => !firstCells.includes(`\`${name}\``))).toEqual([]);
});

test('ScenarioName has each bundled scenario that can be armed', () => {
  const typed = /type ScenarioName =([^;]*)/.exec(read('src/library/simulator.ts'))[1].match(/[\w-]+/g);
  const armable = filesIn('scenarios', '.yaml').filter((file) => /^faults:/m.test(read(file)));
  expect(typed.toSorted()).toEqual(armable.map((file) => posix.basename(file, '.yaml')).toSorted());
});
