import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { readWaivers } from '../../src/check/waivers.ts';
import { repeatable } from '../../src/cli/flags.ts';
import { withTrialFlags } from '../../src/cli/trial-command.ts';
import { applyConfig } from '../../src/cli/trial-config.ts';
import { scratchFile } from '../support/cli.ts';

function configured(text, flags = []) {
  const program = new Command().enablePositionalOptions();
  const check = withTrialFlags(program.command('check'))
    .option('--scenario <name>', '', repeatable)
    .option('--skip <trial>', '', repeatable);
  withTrialFlags(program.command('fuzz')).option('--depth <number>');
  program.parse(['check', ...flags], { from: 'user' });
  const file = scratchFile('check.yaml', text);
  return { ...applyConfig(check, file), folder: dirname(file), ...check.opts() };
}

const CLEAN = 'command: [node, a.js]\nexpect-units: 4\nstrict: true\nsuite: recovery\nenv:\n  Db: "{dir}/a"\n';

test.each([
  ['clean YAML', CLEAN],
  ['a BOM, CRLF and blank lines', `\ufeff${CLEAN.replaceAll('\n', '\r\n\r\n')}`],
  ['other spellings', CLEAN.replace('expect-units', 'Expect_Units').replace('command', 'COMMAND')],
  ["fuzz's options and empty fields", `${CLEAN}depth: 2\nservice:\n`],
  ['JSON', '{"command":["node","a.js"],"expectUnits":"4","strict":true,"suite":["recovery"],"env":["Db={dir}/a"]}'],
])('a config is read from %s', (_title, text) => {
  expect(configured(text)).toMatchObject({
    command: ['node', 'a.js'],
    expectUnits: 4,
    strict: true,
    suite: ['recovery'],
    env: ['Db={dir}/a'],
  });
});

test('a command may be a shell line, words stay as written, and cwd is relative to the file', () => {
  const { command, env, cwd, folder } = configured('command: a | b\nenv: { PIN: 0742, V: 1.10, NONE: }\ncwd: app');
  expect({ command, env, cwd }).toEqual({
    command: 'a | b',
    env: ['PIN=0742', 'V=1.10', 'NONE='],
    cwd: join(folder, 'app'),
  });
});

test('a flag wins, even one that repeats the default', () => {
  expect(configured('jobs: 4\nreruns: 2', ['--jobs', '1'])).toMatchObject({ jobs: 1, reruns: 2 });
});

test("--scenario replaces the file's choice of trials, and --suite keeps its skips", () => {
  const chosen = (flags) => {
    const { suite, scenario, skip } = configured('suite: all\nscenario: flaky\nskip: [hang]', flags);
    return { suite, scenario, skip };
  };
  expect(chosen(['--scenario', 'hang'])).toEqual({ scenario: ['hang'] });
  expect(chosen(['--suite', 'basic'])).toEqual({ suite: ['basic'], skip: ['hang'] });
});

test.each([
  ['jobs: 2\nreslts: x', 'check.yaml:2: unknown field "reslts". Did you mean "results"?'],
  ['time-limit: 5s\ntimeLimit: 6s', 'check.yaml:1: "time-limit" is given twice'],
  ['time-limit: 5', 'check.yaml:1: time-limit: 5 has no unit'],
  ['jobs: 2\nsuite: [basic, recovry]', 'check.yaml:2: unknown suite "recovry". Did you mean "recovery"?'],
  ['service: [node, a.js]', 'service: expected one value, got a list'],
  ['env:\n  URL: {url}', 'Quote text that starts with {'],
  ['strict: sometimes', 'check.yaml:1: strict'],
  ['- node', 'a mapping, such as suite: recovery'],
  ['sevrice: a\nredy: b', /:1: .*"service"\?\n.*:2: .*"ready"\?/],
])('%j is refused with its place', (text, message) => {
  expect(() => configured(text)).toThrow(message);
});

test('services keep their order, and one with no ready line may be just its line', () => {
  const text = 'Services:\n  worker: node w.js\n  web: { Run: node a.js, ready: true }\nassert: [a, "b, c"]\n';
  expect(configured(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toMatchObject({
    services: [
      { name: 'worker', run: 'node w.js' },
      { name: 'web', run: 'node a.js', ready: 'true' },
    ],
    assert: ['a', 'b, c'],
  });
});

test.each([
  ['services: [a, b]', 'check.yaml:1: services: expected a name for each service'],
  [
    'services:\n  web: a\n  worker:\n    rn: b',
    'check.yaml:4: services.worker: unknown field "rn". Did you mean "run"?',
  ],
  ['services:\n  web:\n    ready: a', 'check.yaml:2: services.web.run: missing; give a shell line'],
  ['services:\n  web: { run: [node, a.js] }', 'check.yaml:2: services.web.run: expected a shell line, got a list'],
  ['services:\n  web: a\n  2: b', 'check.yaml:3: services: "2" cannot name a service'],
  ['services:\n  web: a\nready: b', 'check.yaml:3: "ready" is for a lone service'],
])('%j is refused with its place', (text, message) => {
  expect(() => configured(text)).toThrow(message);
});

test('a waiver may name a trial, in any spelling', () => {
  expect(readWaivers(['One_Identifier, no-jitter@Killed_Twice'], [])).toEqual({
    allow: ['one-identifier'],
    allowIn: [{ mistake: 'no-jitter', trial: 'killed-twice' }],
  });
  expect(() => readWaivers(['abandoned@outge'], [])).toThrow('--allow: unknown trial "outge". Did you mean "outage"?');
  expect(() => readWaivers(['abandoned@'], [])).toThrow('--allow: unknown trial ""');
});
