import { expect, test } from 'vitest';
import { loadScenario } from '../../../src/simulator/scenario/load-scenario.ts';
import { cli, scratchFile } from '../../support/cli.ts';
import { capped, filled, HEAP_CAP, MIB } from './capped.ts';

const lines = (count, lineFor) => Array.from({ length: count }, (_, index) => `${lineFor(index)}\n`).join('');
const bomb = (wrap) => `a0: &a0 {x: y}\n${lines(30, (n) => `a${n + 1}: &a${n + 1} ${wrap(Array(9).fill(`*a${n}`))}`)}`;

test.each([
  ['over 1 MiB', '--scenario', '#'.repeat(MIB + 1), 'over 1 MiB'],
  ['over 1 MiB', '--settings', '#'.repeat(MIB + 1), 'over 1 MiB'],
  ['with an alias bomb', '--scenario', bomb((aliases) => `[${aliases}]`), 'expand too far'],
  ['with a merge bomb', '--settings', bomb((aliases) => `{<<: [${aliases}]}`), 'expand too far'],
  ['that repeats a long text', '--scenario', `a: &a ${'x'.repeat(900_000)}\nb: [${Array(9000).fill('*a')}]`, 'too far'],
  ['with an alias inside itself', '--scenario', 'faults: &a [*a]', 'nested too deeply'],
  ['of open brackets', '--settings', filled('', '['), 'nested too deeply'],
  ['of nested lists', '--scenario', filled('', '- '), 'nested too deeply'],
  ['of one long list', '--scenario', filled('faults: [', '0,', ']'), '150000 YAML tokens'],
  ['of bad escapes', '--scenario', filled('name: "', '\\q', '"'), '150000 YAML tokens'],
  ['with all the syntax errors that fit', '--scenario', ']'.repeat(149_000), 'Check the indentation'],
  ['with all the aliases that fit', '--settings', `a: &a x\nb: [${Array(74_000).fill('*a')}]`, 'unknown field'],
  [
    'with all the names that fit',
    '--settings',
    `{${Array.from({ length: 49_000 }, (_, n) => `k${n}`)}}`,
    'unknown field',
  ],
  ['with all the bad rules that fit', '--scenario', `faults: [${Array(49_000).fill('hanx')}]`, 'faults'],
])('a file %s is refused by %s in a few lines', async (_name, flag, content, cause) => {
  const file = scratchFile('input.yaml', content);
  const { exitCode, stderr } = await cli(['--port', '0', flag, file], {
    env: { NODE_OPTIONS: HEAP_CAP },
    timeout: 50_000,
  });
  expect(stderr).toMatch(/^error: (.*input\.yaml.{1,400}\n?){1,20}(There are more.*)?$/);
  expect(stderr).toContain(cause);
  expect(exitCode).toBe(2);
});

test('a file of exactly 1 MiB, with 1,000 rules and 2,000 steps that share a body, is read', async () => {
  const scenario = `faults:\n  - &rule { fault: slow-engine, delay: 1s }\n${lines(999, () => '  - *rule')}steps:
  - create: { key: k, body: &body { descriptor: CB MONOPRIX, amount: 12.40 } }
${lines(1999, (index) => `  - create: { key: k${index}, body: *body }\n    expect: { status: 200 }`)}`;
  const { control } = await capped(['--scenario', scratchFile('long.yaml', filled(scenario, '#'))]);
  expect((await control('GET', '/faults?offset=999')).json.faults).toMatchObject([{ delay: '1s' }]);
});

test('aliases and merges mean what YAML says', () => {
  const { faults } = loadScenario(
    scratchFile(
      'aliases.yaml',
      `faults:
        - &slow { fault: slow-engine, delay: &wait 1s, times: 2 }
        - &late { fault: slow-response, delay: *wait, skip: 1 }
        - { times: 3, <<: *slow }
        - { <<: [*late, *slow] }
        - { fault: slow-request, delay: &wait 2s }
        - { fault: contention, delay: *wait }`,
    ),
  );
  expect(faults.slice(1)).toMatchObject([
    { fault: 'slow-response', delay: '1s', times: 1 },
    { fault: 'slow-engine', delay: '1s', times: 3 },
    { fault: 'slow-response', times: 2, skip: 1 },
    { delay: '2s' },
    { delay: '2s' },
  ]);
});
