import { expect, test } from 'vitest';
import { loadScenario } from '../../src/simulator/scenario/load-scenario.ts';
import { playSteps } from '../../src/workshop/play-steps.ts';
import { cli, scratchFile } from '../support/cli.ts';

const CALL = 'create: { key: k, body: { descriptor: LIDL } }';

async function play(yaml) {
  const played = [];
  await playSteps(loadScenario(scratchFile('mine.yaml', yaml)), {
    start() {},
    before() {},
    after: (step) => played.push(step),
  });
  return played;
}

test('one wrong expectation fails, and shows expected beside actual with its file and line', async () => {
  const file = scratchFile(
    'mine.yaml',
    `faults: [settled-500]\nsteps:\n  - ${CALL}\n    expect:\n      status: 500\n      totalUnits: 0\n`,
  );
  const { exitCode, stdout } = await cli(['run', file, 'happy-path']);
  expect(stdout).toMatch(/✗ create +k - +500 internal_error +settled +1\n/);
  expect(stdout).toContain(`${file}:6: totalUnits: expected 0, got 1`);
  expect(stdout).toContain('1 passed, 1 failed: mine');
  expect(exitCode).toBe(1);
});

test('a bad file, or one with no steps, exits 2 before anything is played', async () => {
  for (const [yaml, cause] of [
    ['stesp: []', 'Did you mean "steps"?'],
    ['faults: [hang]', 'no steps to play'],
  ]) {
    const result = await cli(['run', 'happy-path', scratchFile('mine.yaml', yaml)]);
    expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(cause) });
  }
});

test.each([
  ['', 'status: 201', '200'],
  ['', 'code: busy', 'none'],
  ['', 'replayed: true', 'false'],
  ['', 'sameBody: true', 'false'],
  ['', 'timeout: true', 'false'],
  ['', 'deadConnection: true', 'false'],
  ['', 'body: { merchant: { name: Aldi } }', '"Lidl"'],
  ['', 'body: { units: "1" }', '1'],
  ['', 'body: { dedupliated: null }', 'none'],
  ['contention', 'retryAfter: 3s', '2s'],
  ['cut-body', 'status: 200', 'dead connection'],
  ['drop-response', 'body: {}', 'none'],
])('under the faults [%s], "%s" is missed, and the actual value is %s', async (fault, expectation, actual) => {
  const [{ misses }] = await play(`faults: [${fault}]\nsteps:\n  - ${CALL}\n    expect: { ${expectation} }`);
  expect(misses).toMatchObject([{ actual, place: expect.stringMatching(/mine\.yaml:4$/) }]);
});

test('values that YAML would retype reach the wire as written', async () => {
  const body =
    '{ descriptor: X, mcc: 0742, amount: 12345678901234567890.10, external_transaction_id: 1e3, fee: 12.40, n: 0x1F, on: 2026-01-02, country: NO }';
  const [{ sent }] = await play(`steps:\n  - create: { key: 007, body: ${body} }`);
  expect(sent.attempt).toMatchObject({
    key: '007',
    body: '{"descriptor":"X","mcc":"0742","amount":12345678901234567890.10,"external_transaction_id":"1e3","fee":12.40,"n":"0x1F","on":"2026-01-02","country":"NO"}',
  });
});

test('a retry can drop the key, and a background call can be slow rather than held', async () => {
  const played = await play(`
    faults: ["slow-engine:delay=1h"]
    settings: { engineBound: 2h }
    steps:
      - ${CALL}
        background: slow
      - retry: { key: null }
  `);
  expect(played[1].sent.attempt).toMatchObject({ key: null, clientSaw: { code: 'identifier_required' } });
});

test('a rule that never fired is warned of, with what came closest, even if it was disarmed', async () => {
  const steps = 'steps:\n  - create: { key: k, body: { descriptor: UBER *TRIP } }\n  - disarm:\n';
  const warnings = async (descriptor) => {
    const scenario = loadScenario(
      scratchFile('mine.yaml', `faults: ['settled-500:match.descriptor=${descriptor}']\n${steps}`),
    );
    const warned = [];
    await playSteps(scenario, { start() {}, before() {}, after() {}, warn: (warning) => warned.push(warning) });
    return warned;
  };
  expect(await warnings('UBER')).toEqual([expect.stringMatching(/never fired.*"UBER \*TRIP".*"\*UBER\*"/)]);
  expect(await warnings('UBER*')).toEqual([]);
});
