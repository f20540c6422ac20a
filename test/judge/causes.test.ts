import { stripVTControlCharacters as plain } from 'node:util';
import { expect, test } from 'vitest';
import { checkJunit } from '../../src/report/check-junit.ts';
import { checkText } from '../../src/report/check-text.ts';
import { recordOfCheck } from '../../src/report/run.ts';
import { reportFor } from '../../src/report/run-report.ts';
import { trialRow } from '../../src/report/trial-table.ts';
import { judged } from './histories.ts';

const LATE = { exit: null, run: { stoppedBy: 'time-limit' } };

const EMPTY_QUEUE = { run: { isService: true, pending: 0 } };
const STILL_QUEUED = { run: { isService: true, stoppedBy: 'time-limit', pending: 1, fruitlessRecoveries: 3 } };

test.each([
  ['A, B killed, kill, start, C', { stores: 'A C' }, 'B', 'not-given-out-again'],
  ['A, B killed, kill, start', { stores: 'A' }, 'B,C', 'not-given-out-again'],
  ['A, B killed, kill, start', { stores: 'A', ...EMPTY_QUEUE }, 'B,C', 'taken-before-done'],
  ['A, B killed, kill, start, C', { stores: 'A C', ...STILL_QUEUED }, 'B', 'stranded'],
  ['A, B killed, kill, start, B, C', { stores: 'B C' }, 'A', 'done-before-stored'],
  ['A, B killed, kill, start, exit=1, exit=1', { stores: 'A', ...LATE }, 'B,C', 'keeps-failing'],
  ['A, B termed, term, start, C', { stores: 'A C' }, 'B', 'lost-in-shutdown'],
  ['A, B 500, B, C', { stores: 'A C' }, 'B', 'replay-skipped'],
  ['A, B killed, kill, start, B key=x, C', { stores: 'A C' }, 'B', 'replay-skipped'],
  ['A, B date', { stores: 'A', exit: 1 }, 'B', 'date-unread'],
  ['A, B 409, C', { stores: '' }, 'A,C', 'dropped-with-refused'],
  ['A, B 503, C 503, healed', { stores: 'A' }, 'B,C', 'dropped-in-outage'],
  ['A, B 503, C 503, healed', { stores: 'A B= C=' }, 'B,C', 'stored-empty'],
  ['A, B 503, healed', { stores: 'A', ...EMPTY_QUEUE }, 'B,C', 'not-resumed'],
  ['A, B slow, C', { stores: 'A C', behindLateAnswers: ['req_3'] }, 'B', 'late-answer'],
  ['A, B 500, B', { stores: 'A B' }, 'C', 'never-sent'],
  ['replica, A, B', { stores: 'A B' }, 'C', 'left-by-both'],
  ['A, B, C 500, C key=x id=x', {}, 'C', 'new-key-on-retry'],
  ['A, B, C killed, kill, start, C key=x id=x', {}, 'C', 'key-in-memory'],
  ['A, B, C id=- killed, kill, day, start, C id=-', {}, 'C', 'key-expired'],
])('%s with %j is one finding, with the rows %s and the cause %s', (steps, options, rows, causeId) => {
  expect(judged('A, B, C', steps, options).findings).toMatchObject([{ rows: rows.split(','), causeId }]);
});

function asResult(name, ...history) {
  const report = judged(...history);
  const { attempts } = report.judgement.record.history;
  return {
    ...report,
    trial: { name, about: 'Something fails.' },
    rowCount: 2,
    attempts,
    notes: [],
    printed: [],
    events: [],
    units: 0,
    durationMs: 1,
  };
}
const asCheck = (verdict, ...results) => ({ verdict, isComplete: true, results, skipped: [], untried: [] });
const shown = (check) => reportFor('terminal', recordOfCheck(check));
const textOf = (check, isVerbose?) => plain(checkText(shown(check), isVerbose));

test('the shutdown path is blamed only if nothing else loses the row', () => {
  const terminated = asResult('terminated', 'A, B', 'A termed, term, start, B', { stores: 'B' });
  const killed = asResult('killed', 'A, B', 'A killed, kill, start, B', { stores: 'B' });
  expect(textOf(asCheck('fail', terminated))).toContain('shutdown path');
  const text = textOf(asCheck('fail', terminated, killed));
  expect(text).toContain('Only the work in flight');
  expect(text).not.toMatch(/shutdown|false-success/);
  expect(text.match(/^✗ .*error.*/gm)).toEqual(['✗ result-missing  error, one of 2']);
});

test('ids and the rule are kept for --verbose', () => {
  const check = asCheck('fail', asResult('own', 'A', 'A 500, A key=x id=x'));
  expect(textOf(check)).not.toMatch(/req_1|D8/);
  expect(textOf(check, true)).toMatch(/rule +D8[\s\S]*ids +req_1, req_2/);
});

test('only a trial that passed with no warning gets a tick', () => {
  const baseline = asResult('happy-path', null, 'A');
  const warned = asResult('retry-after-date', 'A', 'A date, A');
  const failed = asResult('late-restart', 'A id=-', 'A id=- killed, kill, day, start, A id=-');
  const unseen = asResult('killed-mid-call', 'A', 'A killed, kill, start, A', { needsResults: true });
  const marks = [baseline, warned, failed, unseen].map((result) => plain(trialRow(result, 16)[0]).match(/\S+/g));
  expect(marks.map(([mark, , verdict]) => `${mark} ${verdict}`)).toEqual([
    '✓ pass',
    '! pass',
    '✗ fail',
    '? inconclusive',
  ]);
  const check = { ...asCheck('inconclusive', baseline, unseen), skipFlag: '--skip killed-mid-call' };
  expect(textOf(check)).toMatch(/--no-results[\s\S]*--skip killed-mid-call[\s\S]*INCONCLUSIVE/);
  expect(checkJunit(shown(check))).toMatch(/name="killed-mid-call"[^>]*><error[^>]*--results/);
});

test('the summary opens with money and rows, and gives the size of the baseline', () => {
  const baseline = { ...asResult('happy-path', null, 'A, B'), units: 2 };
  const failed = asResult('settled-500', 'A, B', 'A 500, A key=x id=x, B');
  expect(textOf(asCheck('fail', baseline, failed)).replace(/\s+/g, ' ')).toMatch(
    /FAIL Money and rows: .*Protocol: .*The baseline had 2 rows and 2 units/,
  );
});

test.each([
  [0, /Noryo billed one call, and the process then got SIGKILL. A later call asked for the same with a new Idem/],
  [50, /got SIGKILL while Noryo was still working on its call, which was billed all the same. A later call/],
])('a bill that came %i ms after the kill is told in its order', (afterMs, story) => {
  const steps = 'A id=1, A key=2 id=2 killed, kill, start, A key=3 id=3, A key=4 id=4, B';
  const [finding] = judged('A, A2, B', steps, { changes: { 1: { noryoDid: { afterMs } } } }).findings;
  expect(finding.message).toMatch(story);
  expect(finding.wastedRequestIds.toSorted()).toEqual(['req_3', 'req_4']);
});
