import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validate } from '../../src/base/input/schema.ts';
import { FAULTS } from '../../src/simulator/faults/list.ts';
import { parseRule } from '../../src/simulator/faults/parse-rule.ts';
import { formatRule } from '../../src/simulator/faults/rule.ts';
import { OPTION_CHOICES, ruleSchema } from '../../src/simulator/faults/rule-schema.ts';
import { check, textFrom, valueOrClearError } from './check.ts';

const optional = (fields) => fc.record(fields, { requiredKeys: [] });
const OPTIONS = {
  delay: fc.constantFrom('3s', '0ms', '1h 30m', '100ms..2s'),
  retryAfter: fc.constantFrom('2s', '90 days'),
  after: fc.constantFrom('1s', '250ms'),
  settled: fc.boolean(),
  processed: fc.boolean(),
  alone: fc.boolean(),
  status: fc.constantFrom(200, 502, 503, 504),
  limit: fc.constantFrom('5/s', '100 per 10m'),
  for: fc.constantFrom('3s', '1h 30m'),
  ...Object.fromEntries(Object.entries(OPTION_CHOICES).map(([name, values]) => [name, fc.constantFrom(...values)])),
};

/** Any valid rule whose patterns are made of these pieces. */
function ruleWith(pieces) {
  const pattern = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 }).filter((text) => text === text.trim());
  const schedule = {
    times: fc.oneof(fc.constant('always'), fc.integer({ min: 1 })),
    for: OPTIONS.for,
    skip: fc.maxSafeNat(),
    probability: fc.oneof(
      fc.double({ min: 0, max: 1, noNaN: true }),
      fc.nat(100).map((percent) => `${percent}%`),
    ),
    per: fc.constantFrom('workspace', 'operation'),
    match: optional({
      route: fc.constantFrom('create', 'refresh'),
      key: pattern,
      transactionId: pattern,
      descriptor: pattern,
    }).filter((match) => Object.keys(match).length > 0),
  };
  return fc.constantFrom(...FAULTS).chain(({ name, options, port, places }) => {
    const own = Object.fromEntries(Object.keys(options).map((option) => [option, OPTIONS[option]]));
    if (places) own.at = fc.constantFrom(...Object.keys(places));
    const { match, per, ...counting } = schedule;
    const allowed = port ? { closed: {}, stalled: counting }[port] : schedule;
    return optional({ ...own, ...allowed })
      .filter((given) => !(given.times && (given.for || given.limit)) && !(given.alone && given.signal === 'term'))
      .map((given) => validate(ruleSchema, { fault: name, ...given }));
  });
}

test('any text gives a rule that can be written again, or a clear error', () => {
  const names = ['times=', 'skip=', 'delay=', 'probability=', 'match.key=', 'match.descriptor=', 'match=', 'fault='];
  const options = textFrom([
    ...names,
    '__proto__=',
    'match.__proto__=',
    ',',
    ',',
    '=',
    ':',
    ' ',
    '1',
    '1s',
    '%',
    '*',
    '"',
  ]);
  check(fc.constantFrom('', 'hang', 'hang:', 'Slow_Engine:'), options, (fault, rest) => {
    const rule = valueOrClearError(() => parseRule(fault + rest));
    if (rule) expect(parseRule(formatRule(rule))).toEqual(rule);
  });
});

test('a rule survives being written as a flag', () => {
  check(ruleWith(['a', 'B', '*', ' ', ':', '=', 'é', '1', ',b', 'a, b', ',,b', ',', '\\']), (rule) => {
    expect(parseRule(formatRule(rule))).toEqual(rule);
  });
});

test("the case of a rule's names, and spaces around its options, do not count", () => {
  check(ruleWith(['A', '*', '1']), (rule) => {
    const written = formatRule(rule).toUpperCase().replace(/[:,=]/g, ' $& ');
    expect(formatRule(parseRule(written)).toUpperCase()).toBe(formatRule(rule).toUpperCase());
  });
});

test('a backslash keeps a comma in a value, and is itself anywhere else', () => {
  expect(parseRule(String.raw`hang:match.key=a\,b=\c,times=2`)).toMatchObject({ match: { key: 'a,b=\\c' }, times: 2 });
  expect(parseRule('hang:match.descriptor=ACME, INC').match.descriptor).toBe('ACME, INC');
});
