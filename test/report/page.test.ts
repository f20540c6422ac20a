import { expect, test } from 'vitest';
import { markdownOf } from '../../src/report/markdown.ts';
import { htmlOf } from '../../src/report/page/page.ts';
import { possibleSenders, processesOf } from '../../src/report/page/processes.ts';
import { worthKeeping } from '../../src/report/page/worth-keeping.ts';
import { modelOf, sevenDoubleBills, unpacked } from './support.ts';

test("a user's text stays text, and a call's other members are left out", async () => {
  const { sim } = await sevenDoubleBills((row) => `<img src=x> \`\`\`\` ${row}`);
  await sim.create({ key: 'k', fields: { ref: 'txn_test_000000001234 NETFLIX BASIC 12/03' } });
  const [report, attempts] = [await sim.report(), await sim.attempts()];
  const page = htmlOf(modelOf(report, attempts));
  expect(page).toContain('&quot;&lt;img src=x&gt; ```` 1&quot; was billed twice.');
  expect(page).not.toContain('<img');
  expect(JSON.parse(unpacked(page)).at(-1).body).toContain('"ref":"(left out)"');
  expect(markdownOf(modelOf(report, attempts))).toMatch(/\n`{5}text\nPOST .*\n.*\n.*<img.*\n`{5}\n/);
});

test('a call belongs to the process that was running, or to either of two replicas', () => {
  const event = (atMs, kind, replica, signal) => ({ atMs, kind, replica, signal, process: 'command' });
  const sendersAt = (events, ms) => possibleSenders(processesOf(events), { arrivedMs: ms }).map(({ name }) => name);
  const restart = [event(0, 'start', 1), event(100, 'kill', 1, 'SIGKILL'), event(200, 'start', 1)];
  const pair = [event(0, 'start', 1), event(0, 'start', 2), event(100, 'exit', 1)];
  expect([sendersAt(restart, 110), sendersAt(restart, 210)]).toEqual([['Process 1'], ['Process 2']]);
  expect([sendersAt(pair, 50), sendersAt(pair, 500)]).toEqual([['Replica 1', 'Replica 2'], ['Replica 2']]);
});

test('of a finding that names a whole long journal, only what can be shown is kept', async () => {
  const [finding] = (await sevenDoubleBills()).report.findings;
  const requestIds = Array.from({ length: 30_000 }, (_, place) => `req_${place}`);
  const isKept = worthKeeping([{ ...finding, requestIds, wastedRequestIds: ['req_20000'] }]);
  const kept = requestIds.filter((requestId, place) => isKept({ requestId }, place));
  expect(kept).toEqual([...requestIds.slice(0, 10_000), 'req_20000', ...requestIds.slice(-25)]);
});

test('each named service has lanes of its own, and a call is drawn in that of its sender', () => {
  const event = (atMs, kind, service, signal) => ({ atMs, kind, service, signal, replica: 1, process: 'service' });
  const starts = [event(0, 'start', 'web'), event(1, 'start', 'worker'), event(200, 'start', 'worker')];
  const processes = processesOf(starts.toSpliced(2, 0, event(100, 'kill', 'worker', 'SIGKILL')));
  const senders = (attempt) => possibleSenders(processes, attempt).map(({ name }) => name);
  expect(processes.map(({ name, endMs }) => `${name} ${endMs}`)).toEqual([
    'web Infinity',
    'worker 1 100',
    'worker 2 Infinity',
  ]);
  expect([senders({ arrivedMs: 300, service: 'worker' }), senders({ arrivedMs: 50 })]).toEqual([
    ['worker 2'],
    ['web', 'worker 1'],
  ]);
});
