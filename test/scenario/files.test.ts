import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scenarioJsonSchema } from '../../src/simulator/scenario/json-schema.ts';
import { loadScenario } from '../../src/simulator/scenario/load-scenario.ts';
import { ROOT, scratchFile } from '../support/cli.ts';

const CLEAN = `description: Billed, then 500.
seed: 7
settings: { retryAfter: 1s }
faults:
  - fault: settled-500
steps:
  - create: { key: k1, body: { descriptor: CB MONOPRIX, amount: "12.40" } }
    expect: { status: 500, code: internal_error, totalUnits: 1 }
  - retry: {}
`;

function read(content, name = 'mine.yaml') {
  const { locate: _locate, ...scenario } = loadScenario(scratchFile(name, content));
  return scenario;
}

test.each([
  ['a BOM', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR alone', CLEAN.replaceAll('\n', '\r')],
  ['comments and blank lines', `---\n# mine\n\n${CLEAN.replaceAll('\n', '  # note\n\n')}`],
  ['Settled_500', CLEAN.replace('settled-500', 'Settled_500')],
  [
    'other spellings of fields',
    CLEAN.replace('totalUnits', 'total_units').replace('faults', 'Faults').replace('retryAfter', 'retry-after'),
  ],
  ['a rule as text, and a bare retry', CLEAN.replace('fault: ', '').replace('retry: {}', 'retry:')],
  ['JSON, with tabs and a BOM', `\ufeff${JSON.stringify(parse(CLEAN), null, '\t')}`],
])('a scenario saved with %s reads the same', (_form, content) => {
  expect(read(CLEAN).faults).toMatchObject([{ fault: 'settled-500' }]);
  expect(read(content)).toEqual(read(CLEAN));
});

test.each([
  ['totalUnits', 'totalUnts', ':8: steps[0].expect: unknown field "totalUnts". Did you mean "totalUnits"?'],
  ['expect:', 'expcet:', ':8: steps[0]: unknown field "expcet". Did you mean "expect"?'],
  ['settled-500', 'setled-500', ':5: faults[0].fault: unknown fault "setled-500". Did you mean "settled-500"?'],
  [
    'internal_error',
    'internal_eror',
    ':8: steps[0].expect.code: unknown code "internal_eror". Did you mean "internal_error"?',
  ],
  ['1s', '1', ':3: settings.retryAfter: 1 has no unit'],
  ['1s', '500', 'as in 500ms.'],
  ['k1', '12345', ':7: steps[0].create.key: expected text, got 12345. Quote it'],
  ['seed: 7', 'seed: 7\nseed: 8', ':3: "seed" is given twice'],
  ['seed: 7', 'seed: 7\nSeed: 8', '"seed" is given twice'],
  ['retry: {}', 'retry: {}\n    advance: 1h', ':10: steps[1].advance: a step has one action'],
  ['retry: {}', 'advance: 1h\n    expect: { status: 200 }', ':10: steps[1].expect: this step gets no answer'],
  ['retry: {}', 'retry: {}\n    expect: {}', ':10: steps[1].expect: is empty'],
  ['retry: {}', 'await: nobody', ':9: steps[1].await: no call of that name'],
  ['create:', 'retry:', ':7: steps[0].retry: there is no call before it'],
  ['CB MONOPRIX', '*UBER*', ':7: a value that starts with * must be quoted'],
  ['Billed, then 500.', 'STARBUCKS #1234', ':1: YAML takes #1234 for a comment'],
  ['  - fault', '\t- fault', ':5: YAML is indented with spaces'],
  ['  - fault', '  fault', ':4: faults: expected a list of rules'],
  ['seed: 7', 'seed:\u00a07', ':2: this line has a no-break space'],
  ['    expect', '\u00a0\u00a0\u00a0\u00a0expect', ':8: this line has a no-break space'],
  ['description', '```yaml\ndescription', ':1: this line is a Markdown fence'],
  ['seed: 7', '// seed: 7', ':2: comments start with #'],
  [CLEAN, '', 'a scenario needs "faults" or "steps"'],
])('with %j written as %j, the error has the file, line and cause', (from, to, cause) => {
  expect(() => read(CLEAN.replace(from, to))).toThrow(/mine\.yaml/);
  expect(() => read(CLEAN.replace(from, to))).toThrow(cause);
});

test('one run gives every error, from the top', () => {
  const flawed = CLEAN.replace('seed', 'sede').replace('1s', '1').replace('settled', 'setled');
  const errors =
    /:2: unknown field "sede".*\n.*:3: .*no unit.*\n.*:5: .*"setled-500".*\n.*:8: .*"cod".*\n.*:8: .*"totalUnts".*$/;
  expect(() => read(flawed.replace('code', 'cod').replace('totalUnits', 'totalUnts'))).toThrow(errors);
  expect(() => read(`faults:\n${'  - nope\n'.repeat(100)}`)).toThrow(
    /^(.*unknown fault.*\n){20}There are more errors.*$/,
  );
});

test('a misspelt name brings no other errors after it', () => {
  expect(() => read(CLEAN.replace('create', 'craete'))).toThrow(/^.*unknown field "craete".*$/);
  expect(() => read('fualts: [hang]')).toThrow(/^.*unknown field "fualts".*$/);
  expect(() => read('faults: [{ fualt: hang }]')).toThrow(/^.*unknown field "fualt".*$/);
});

test("the editor's schema takes the empty values that the loader takes, and refuses a misspelt name", () => {
  const isValid = new Ajv({ strict: false }).compile(scenarioJsonSchema());
  const empties = `faults:\nsettings:\ndescription:\nmerchants:\nsteps:\n${['refresh: { id: a }', 'refresh:', 'retry:', 'release:', 'disarm:'].map((step) => `  - ${step}\n`).join('')}`;
  expect(read(empties).steps).toHaveLength(5);
  expect([empties, 'faults:\nsteps:', CLEAN, 'fualts:'].map((text) => isValid(parse(text)))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test('a file that is not UTF-8 is refused by name', () => {
  expect(() => read(Buffer.from(`\ufeff${CLEAN}`, 'utf16le'))).toThrow('Save it as UTF-8');
});

test('scenario.schema.json is up to date; if not, run npm run schema', () => {
  expect(JSON.parse(readFileSync(join(ROOT, 'scenario.schema.json'), 'utf8'))).toEqual(scenarioJsonSchema());
});
