import { expect, test } from 'vitest';
import { eventsAround } from '../../src/simulator/journal/timeline.ts';

const ATTEMPTS = [{ arrivedMs: 100 }, { arrivedMs: 200 }];

test.each([
  ['a kill among them', 'start@0 kill@150 start@160 exit@300', 'kill@50 start@60'],
  ['a kill before them', 'start@0 kill@20 start@30 exit@300', 'kill@-80 exit@200'],
  ['only the later of two kills', 'start@0 kill@20 start@30 kill@150 start@160', 'kill@50 start@60'],
  ['nothing of a plain run', 'start@0 exit@300', ''],
])("a finding's attempts are shown with %s", (_title, happened, shown) => {
  const events = happened.split(' ').map((one) => {
    const [kind, atMs] = one.split('@');
    return { kind, atMs: Number(atMs), process: 'command', replica: 1 };
  });
  const around = eventsAround(ATTEMPTS, events);
  expect(around.map(({ kind, atMs }) => `${kind}@${atMs}`).join(' ')).toBe(shown);
});
