import { expect, test } from 'vitest';
import { Transcript } from '../../src/check/worker/transcript.ts';
import { mostTelling } from '../../src/simulator/journal/printed.ts';

const said = (transcript) => transcript.lines().map(({ name, text }) => `${name}: ${text}`);

test('lines are put together within their own stream, whatever comes between their parts', () => {
  const transcript = new Transcript();
  const [web, worker] = [transcript.listener('web'), transcript.listener('worker')];
  const bytes = Buffer.from('Café\r\n\nnext');
  web(bytes.subarray(0, 4), 'stdout');
  web(Buffer.from('warning\n'), 'stderr');
  worker(Buffer.from('\x1b[31mup\x1b[0m \x07'), 'stdout');
  web(bytes.subarray(4), 'stdout');
  transcript.listener('web')(Buffer.from('again\n'), 'stdout');
  expect(said(transcript)).toEqual(['web: Café', 'web: warning', 'worker: up \\x07', 'web: next', 'web: again']);
});

test("a flood is kept to its end, and pushes out nobody else's lines", () => {
  const transcript = new Transcript();
  transcript.listener('web')(Buffer.from('hello\n'), 'stdout');
  const flood = transcript.listener('worker');
  for (let count = 1; count <= 20_000; count += 1) flood(Buffer.from(`${count}\n`), 'stdout');
  flood(Buffer.from(`start${'x'.repeat(50_000)}end`), 'stdout');
  const lines = said(transcript);
  expect([lines.length, lines[0], lines.at(-2)]).toEqual([1001, 'web: hello', 'worker: 20000']);
  expect(lines.at(-1)).toMatch(/^worker: startx{995}…x{997}end$/);
});

const frames = (frame) => Array.from({ length: 30 }, (_, index) => frame + index);
const banner = ['* celery v5', '- queues: enrich'];

test.each([
  [
    'above its stack',
    ['TypeError: x is not a function', ...frames('    at onError file.js:'), 'Node.js v20'],
    'TypeError: x is not a function',
  ],
  ['below its stack', ['Traceback:', ...frames('  File "error.py", line '), 'KeyError: id'], 'KeyError: id'],
  ['before a restart', ['panic: nil map', ...frames('starting step ')], 'panic: nil map'],
  [
    'on its second line',
    ['IntegrityError:', 'DETAIL: tx-1 exists', ...frames('starting step ')],
    'DETAIL: tx-1 exists',
  ],
  ['behind repeats of another', ['retry 0 failed', 'Error: disk full', ...frames('retry  failed')], 'Error: disk full'],
])('an error is shown when it stands %s, and a banner is not', (_title, texts, useful) => {
  const lines = [...banner, ...texts].map((text, atMs) => ({ atMs, name: 'worker', text }));
  const shown = mostTelling(lines, 6, banner.length).map(({ text }) => text);
  expect(shown).toHaveLength(6);
  expect(shown).toContain(useful);
  expect(shown.filter((text) => banner.includes(text))).toEqual([]);
});
