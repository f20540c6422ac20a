import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { SUITES } from '../src/check/trials/list.ts';
import { FAULT_NAMES } from '../src/faults/list.ts';
import { ROOT } from './support/cli.ts';

const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const listed = (folder, ending) => readdirSync(join(ROOT, folder)).filter((name) => name.endsWith(ending));
const prose = (page) => read(page).replace(/^```.*?^```/gms, '');

const MANUAL = listed('docs', '.md').map((name) => `docs/${name}`);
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

function resolves(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? posix.join(posix.dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test('every link and anchor resolves', () => {
  const links = ['README.md', 'CONTRIBUTING.md', ...MANUAL, ...RECIPES].flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) => [page, link]),
  );
  expect(links).toContainEqual(['README.md', 'docs/terms.md']);
  expect(links.filter(([page, link]) => !resolves(page, link))).toEqual([]);
});

test("the README's table has every page, and its count of faults is right", () => {
  const [opening, table] = read('README.md').split('## Manual');
  expect(MANUAL.filter((page) => !table.includes(`(${page})`))).toEqual([]);
  expect(opening).toContain(`[${FAULT_NAMES.length} faults]`);
});

test.each([
  ['docs/faults.md', FAULT_NAMES],
  ['docs/check.md', Object.values(SUITES).flatMap(({ trials }) => trials.map(({ name }) => name))],
  ['docs/scenarios.md', listed('scenarios', '.yaml').map((file) => file.replace('.yaml', ''))],
])('%s has a row for each of its kind', (page, names) => {
  const firstCells = read(page)
    .match(/^\|[^|]*/gm)
    .join('');
  expect(names.filter((name) => !firstCells.includes(`\`${name}\``))).toEqual([]);
});
