import { stripVTControlCharacters as plain } from 'node:util';
import { expect, test } from 'vitest';
import { happyPath } from '../../src/check/trials/happy-path.ts';
import { SUITES } from '../../src/check/trials/list.ts';
import { scenarioTrial } from '../../src/check/trials/scenario.ts';
import { groupFindings } from '../../src/judge/findings/finding-groups.ts';
import { MISTAKE_NAMES } from '../../src/judge/mistakes.ts';
import { checkJunit } from '../../src/report/check-junit.ts';
import { checkText } from '../../src/report/check-text.ts';
import { markdownOf } from '../../src/report/markdown.ts';
import { htmlOf } from '../../src/report/page/page.ts';
import { reportText } from '../../src/report/report-text.ts';
import { recordOfCheck } from '../../src/report/run.ts';
import { reportFor } from '../../src/report/run-report.ts';
import { parseRule } from '../../src/simulator/faults/parse-rule.ts';
import { simulator } from '../support/simulator.ts';
import { modelOf, sevenDoubleBills } from './support.ts';

const shown = (check) => reportFor('terminal', recordOfCheck(check));

function asCheck({ findings }, attempts) {
  const trial = { name: 'own', about: 'Mine.' };
  const told = { doubts: [], notes: [], rowCount: 7, units: 14, answers: {}, printed: [], events: [], waived: [] };
  const result = { trial, verdict: 'fail', findings, attempts, ...told, durationMs: 1500 };
  return { verdict: 'fail', isComplete: true, results: [result], skipped: [], untried: [] };
}

test('seven double bills cost 7 units in every report', async () => {
  const { sim, report, attempts } = await sevenDoubleBills();
  const rows = '"SHOP 1", "SHOP 2", "SHOP 3", "SHOP 4", "SHOP 5"';
  const check = asCheck(report, attempts);
  expect(report.wastedUnits).toBe(7);
  for (const text of [reportText(report, attempts), checkText(shown(check))].map(plain)) {
    expect(text).toContain(`cost    7 units in all 7 findings\n  rows    ${rows}`);
    expect(text).toMatch(/request POST \/merchant\/v1\/enrichments\s+idempotency-key: b1\s+{"descriptor":"SHOP 1"/);
    expect(text).toMatch(/one-identifier[\s\S]*no extra units\n {2}fix/);
    expect(text).toMatch(/FAIL .*7 (units )?wasted/);
  }
  await expect(sim.verify()).rejects.toThrow(`cost: 7 units in all 7 findings\n  rows: ${rows}`);
  await expect(sim.verify()).rejects.toThrow('idempotency-key: b1');
  expect(checkJunit(shown(check))).toMatch(/<testsuite .* time="1.500">[\s\S]*cost: 7 units in all 7/);
  expect(markdownOf(modelOf(report, attempts))).toContain('**cost:** 7 units in all 7 findings');
  expect(htmlOf(modelOf(report, attempts))).toContain('<b>7</b> units wasted');
});

test('groups go by cost and then by severity, and count a unit once', () => {
  const finding = (mistake, severity, ...wasted) => ({
    mistake,
    severity,
    rows: [],
    events: [],
    wastedRequestIds: wasted,
    units: wasted.length,
  });
  const groups = groupFindings([
    finding('a', 'warning'),
    finding('b', 'error'),
    finding('c', 'warning', 'r1'),
    finding('c', 'warning', 'r1', 'r2'),
  ]);
  expect(groups.map(({ mistake, units }) => `${mistake} ${units}`)).toEqual(['c 2', 'b 0', 'a 0']);
});

test('with every mistake at once, the verdict and the lines after it fit 24 rows', async () => {
  const { report, attempts } = await sevenDoubleBills();
  const check = asCheck(
    { findings: MISTAKE_NAMES.map((name) => ({ ...report.findings[0], mistake: name })) },
    attempts,
  );
  check.skipped = MISTAKE_NAMES.map((name) => ({ trial: { name }, reason: `because of ${name}` }));
  const screen = plain(checkText(shown(check)))
    .split('\n')
    .slice(-22);
  expect(screen.join('\n')).toMatch(/^FAIL [\s\S]*✗ key-changed +1 unit[\s\S]*and \d+ more, above$/m);
  expect(screen.filter(({ length }) => length > 80)).toEqual([]);
});

test.each([
  [{ key: 'k', fields: { externalTransactionId: 't' } }, 'The body has "externalTransactionId", but Noryo reads only'],
  [{ key: 'k', fields: { transaction_id: 't' } }, 'The body has "transaction_id"'],
  [{ key: 'k', fields: { external_transation_id: 't' } }, 'The body has "external_transation_id"'],
  [{ key: 'k', fields: { meta: { external_transaction_id: 't' } } }, '"meta.external_transaction_id"'],
  [{ key: 'k', id: null }, 'The body has external_transaction_id, but it is null.'],
  [{ key: 'k', headers: { 'X-Transaction-Id': 't' } }, 'a header "x-transaction-id"'],
  [{ id: 't', headers: { 'X-Idempotency-Key': 'k' } }, '"x-idempotency-key", but Noryo reads only the header Idem'],
  [{ id: 't', fields: { idempotencyKey: 'k' } }, 'The body has "idempotencyKey"'],
  [{ headers: { Idempotency_Key: 'k' }, fields: { txnId: 't' } }, /refused 1 attempt.*"idempotency_key".*"txnId"/],
  [{ key: 'k', fields: { transaction_date: 'x', account_id: 'y' } }, /cannot be refreshed\.$/],
])('a near miss is named: %j', async (call, message) => {
  const sim = await simulator();
  await sim.create(call);
  expect((await sim.report()).findings[0].message).toMatch(message);
});

test('an injected refusal says so, and an earned one does not', async () => {
  const sim = await simulator({ faults: ['refusal'] });
  for (const call of [{ key: 'k', id: 't' }, { key: 'k', id: 't' }, {}]) await sim.create(call);
  const { findings } = await sim.report();
  expect(Object.fromEntries(findings.map(({ mistake, attempts }) => [mistake, attempts[0].noryoDid]))).toEqual({
    'retried-refusal': 'injected refusal',
    'no-identifier': 'refused',
  });
});

test('every trial of ours has a sentence, and a scenario has its description or its rules', () => {
  const trials = [happyPath, ...Object.values(SUITES).flatMap((suite) => suite.trials)];
  expect(trials.filter((trial) => !/^[A-Z].*\.$/.test(trial.about))).toEqual([]);
  const faults = [parseRule('hang')];
  expect(
    [{ faults }, { faults, description: 'Mine.' }].map(
      (scenario) => scenarioTrial({ name: 'outage', ...scenario }, 'outage.yaml').about,
    ),
  ).toEqual(['It arms hang.', 'Mine.']);
});
