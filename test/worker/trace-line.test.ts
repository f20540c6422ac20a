import { expect, test } from 'vitest';
import { readTraceLine } from '../../src/check/worker/trace/trace-line.ts';

const WRITE = String.raw`9697  write(3<\x2f\x61>, "\x62", 1) = 1`;

test.each(['', '9698  ???(', '9698  ???(10 ???('])(
  'a call is read after "%s", which a dying thread leaves',
  (before) => {
    expect(readTraceLine(before + WRITE)).toMatchObject({ thread: 9697, name: 'write', target: { path: '/a' } });
  },
);

test('a held call is read without its result', () => {
  expect(readTraceLine(WRITE.replace(' = 1', ''))).toEqual(readTraceLine(WRITE));
});

test.each([
  [String.raw`openat(AT_FDCWD<\x2f\x61>, "\x2e\x2f\x62", O_WRONLY)`, '/a/b'],
  [String.raw`openat(5<\x2f\x61>, "\x2f\x62", O_WRONLY)`, '/b'],
  [String.raw`open("\x62", O_WRONLY)`, 'b'],
])('%s opens %s', (call, path) => {
  expect(readTraceLine(`1 ${call}`).target).toEqual({ type: 'file', path });
});

test.each([
  ['9698  ???(', null],
  ['9698  ???( <unfinished ...>', null],
  ['9698  ???() = ?', null],
  ['9698  ???(nonsense', 'unreadable'],
])('%s is %s', (line, reading) => {
  expect(readTraceLine(line)).toBe(reading);
});
