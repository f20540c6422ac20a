import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { table } from '../../src/tui/table.ts';
import { cut, visible, wrap, wrapJson } from '../../src/tui/text.ts';

const text = fc.string({
  unit: fc.constantFrom('a', 'Z', ' ', ',', '…', '取', '🧾', 'e\u0301', '\x1b'),
  maxLength: 60,
  size: 'max',
});
const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 300 });

test('cut text fits its width, wherever it is cut', () => {
  check(text, fc.integer({ min: 0, max: 30 }), fc.constantFrom('start', 'middle', 'end'), (given, width, position) => {
    expect(stringWidth(cut(visible(given), width, position))).toBeLessThanOrEqual(width);
  });
});

test('broken lines fit their width, and lose nothing', () => {
  check(text, fc.integer({ min: 4, max: 30 }), fc.constantFrom(wrapJson, wrap), (given, width, breakLines) => {
    const lines = breakLines(visible(given), width);
    expect(lines.filter((line) => stringWidth(line) > width)).toEqual([]);
    expect(lines.join('').replaceAll(' ', '').normalize()).toBe(visible(given).replaceAll(' ', '').normalize());
  });
});

test("a table's columns line up, whatever is in them", () => {
  const columns = [
    { heading: 'one', text: ([one]) => one, min: 7, cutAt: 'middle' },
    { heading: 'two', text: ([, two]) => two },
    { heading: '|', text: () => '|' },
  ];
  check(fc.array(fc.tuple(text, text), { maxLength: 4 }), fc.integer({ min: 20, max: 90 }), (rows, width) => {
    const widths = table(columns, rows, width).map((line) => stringWidth(line));
    expect(new Set(widths).size).toBe(1);
    expect(widths[0]).toBeLessThanOrEqual(width);
  });
});
