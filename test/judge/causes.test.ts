import { stripVTControlCharacters as plain } from 'node:util';
import { expect, test } from 'vitest';
import { groupFindings } from '../../src/findings/finding-groups.ts';
import { checkJunit } from '../../src/report/check-junit.ts';
import { checkText } from '../../src/report/check-text.ts';
import { callsToDraw, doubleBillStory } from '../../src/report/page/story.ts';
import { trialRow } from '../../src/report/trial-table.ts';
import { judged } from './histories.ts';

const LATE = { exit: null, run: { stoppedBy: 'time-limit' } };

test.each([
  ['A, B killed, kill, start, C', { stores: 'A C' }, 'B', /marked done too early, or its claim never ends/],
  ['A, B killed, kill, start', { stores: 'A' }, 'B,C', /Rows after .* cursor or checkpoint/],
  ['A, B killed, kill, start, B, C', { stores: 'B C' }, 'A', /before the kill .* cursor or checkpoint/],
  ['A, B killed, kill, start, exit=1, exit=1', { stores: 'A', ...LATE }, 'B,C', /left behind/],
  ['A, B termed, term, start, C', { stores: 'A C' }, 'B', /shutdown path/],
  ['A, B 500, B, C', { stores: 'A C' }, 'B', /replay, or deduplicated/],
  ['A, B killed, kill, start, B key=x, C', { stores: 'A C' }, 'B', /replay, or deduplicated/],
  ['A, B date', { stores: 'A', exit: 1 }, 'B,C', /date was probably not read/],
  ['A, B 409, C', { stores: '' }, 'A,C', /dropped along with it/],
  ['A, B 503, C 503, healed', { stores: 'A' }, 'B,C', /when their retries ran out/],
  ['A, B 503, healed', { stores: 'A', ...LATE }, 'B,C', /never been tried/],
  ['replica, A, B', { stores: 'A B' }, 'C', /two copies/],
  ['A, B, C 500, C key=x id=x', {}, 'C', /the retry had new identifiers/],
  ['A, B, C killed, kill, start, C key=x id=x', {}, 'C', /After SIGKILL/],
  ['A, B, C id=- killed, kill, day, start, C id=-', {}, 'C', /same key, but it had expired/],
])('%s is one harm, with all its rows and one cause', (steps, options, rows, cause) => {
  const groups = groupFindings(judged('A, B, C', steps, options).findings);
  expect(groups).toMatchObject([{ rows: rows.split(',') }]);
  expect(groups[0].findings[0].cause).toMatch(cause);
});

function asResult(name, ...history) {
  const report = judged(...history);
  const { attempts } = report.judgement.record.history;
  return {
    ...report,
    trial: { name },
    attempts,
    notes: report.unjudged,
    printed: [],
    events: [],
    units: 0,
    durationMs: 1,
  };
}
const asCheck = (verdict, ...results) => ({ verdict, isComplete: true, results, skipped: [], untried: [] });
const textOf = (check, isVerbose?) => plain(checkText(check, () => null, isVerbose));

test('the shutdown path is blamed only if nothing else loses the row', () => {
  const terminated = asResult('terminated', 'A, B', 'A termed, term, start, B', { stores: 'B' });
  const killed = asResult('killed', 'A, B', 'A killed, kill, start, B', { stores: 'B' });
  expect(textOf(asCheck('fail', terminated))).toContain('shutdown path');
  const text = textOf(asCheck('fail', terminated, killed));
  expect(text).toContain('Only the row in flight');
  expect(text).not.toMatch(/shutdown|false-success/);
  expect(text.match(/^✗ .*error.*/gm)).toEqual(['✗ result-missing  error, one of 2']);
});

test('ids, the rule and the other names are kept for --verbose', () => {
  const check = asCheck('fail', asResult('own', 'A', 'A 500, A key=x id=x'));
  expect(textOf(check)).not.toMatch(/req_1|D8|key-changed/);
  expect(textOf(check, true)).toMatch(/names +billed-twice, key-changed\n +rule +D8[\s\S]*ids +req_1, req_2/);
});

test('a trial that is warned, or could not judge, gets no tick', () => {
  const baseline = asResult('happy-path', null, 'A id=-');
  const warned = asResult('reimport', 'A id=-', 'A id=-, day, run, A id=-');
  const failed = asResult('late-restart', 'A id=-', 'A id=- killed, kill, day, start, A id=-');
  const unjudged = asResult('long-wait', 'A, B', 'A hour, B 500', { exit: 1 });
  const marks = [baseline, warned, failed, unjudged].map((result) =>
    plain(trialRow(result, baseline, 16)[0]).match(/\S+/g),
  );
  expect(marks.map(([mark, , verdict]) => `${mark} ${verdict}`)).toEqual(['✓ pass', '! pass', '✗ fail', '– unjudged']);
  expect(textOf(asCheck('fail', baseline, warned, failed))).toMatch(/trials +late-restart; only a warning in reimport/);
  const check = asCheck('pass', baseline, unjudged);
  expect(textOf(check)).toMatch(/✓ paid once .* \? stored truly[\s\S]*1 of 2 trials passed. 1 could not be judged/);
  expect(checkJunit('check', check, () => null)).toMatch(/skipped="1"[\s\S]*name="long-wait"[^>]*><skipped/);
});

function storyOf(...history) {
  const { findings, judgement } = judged(...history);
  const { attempts, events } = judgement.record.history;
  const [finding] = groupFindings(findings)[0].findings;
  const own = attempts.filter(({ requestId }) => finding.requestIds.includes(requestId));
  return doubleBillStory(finding, callsToDraw(finding, own), events);
}

test('the story of two equal purchases blames the calls after the restart, and names the kill', () => {
  expect(storyOf('A, A2, B', 'A id=1, A key=2 id=2 killed, kill, start, A key=3 id=3, A key=4 id=4, B')).toMatch(
    /billed calls 1 and 2, as was due.*killed by SIGKILL.*Calls 3 and 4 asked for the same/,
  );
});

test('a wrong row of two equal purchases is not told as a double bill', () => {
  expect(storyOf('A, A2, B', 'A, A2, B', { stores: 'A A2=B B', columns: 'descriptor merchant' })).toBeNull();
});
