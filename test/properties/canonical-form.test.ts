import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalDescriptor, canonicalForm, canonicalJson } from '../../src/noryo/contract/canonical-form.ts';
import { parseJsonBody, readJsonBody } from '../../src/noryo/contract/json-body.ts';
import { check, textFrom } from './check.ts';

const formOf = (text) => canonicalForm(parseJsonBody(text).value, ['descriptor', 'amount', 'currency']);
const jsonOf = (text) => canonicalJson(parseJsonBody(text).value);

test('a body is read exactly when JSON.parse finds an object in it, and as the same value', () => {
  const pieces = [
    '{',
    '}',
    '[',
    ']',
    ',',
    ':',
    '"a":',
    '"__proto__":',
    '"',
    '\\',
    '\\u00e9',
    '0',
    '1',
    '-',
    '.',
    'null',
    ' ',
  ];
  const damaged = fc
    .tuple(fc.json({ maxDepth: 2 }), fc.nat(20), fc.nat(1), fc.constantFrom('', ...pieces))
    .map(([json, at, cut, piece]) => `{"a":1,"a":${json.slice(0, at)}${piece}${json.slice(at + cut)}}`);
  check(fc.oneof(textFrom(pieces), damaged), (text) => {
    const { value, problem } = parseJsonBody(text);
    const expected = objectOrNull(text);
    if (expected)
      expect(JSON.stringify(sorted(JSON.parse(canonicalJson(value))))).toBe(JSON.stringify(sorted(expected)));
    else expect(problem).toMatchObject({ status: 400, detail: expect.stringMatching(/^the body /) });
  });
});

test('any bytes give a value or a 400', () => {
  check(fc.uint8Array(), (bytes) => {
    const { value, problem } = readJsonBody(Buffer.concat([Buffer.from('{"a":"'), bytes, Buffer.from('"}')]));
    expect(typeof value?.a === 'string' || problem.status === 400).toBe(true);
  });
});

test('member order and spacing do not change a request', () => {
  check(fc.jsonValue({ maxDepth: 3 }), (a) => {
    expect(jsonOf(JSON.stringify({ b: 1, a: sorted(a) }, null, 2))).toBe(jsonOf(JSON.stringify({ a, b: 1 })));
  });
});

test('two amounts agree exactly when their values do', () => {
  // A value is `digits` tenths. It is spelt with its point moved, and an exponent that makes up for it.
  const amount = fc
    .tuple(fc.constantFrom(0n, 1n, 10n, -10n, 45n, 10n ** 20n, 10n ** 20n + 1n), fc.nat(3), fc.nat(3), fc.boolean())
    .map(([digits, zeros, places, isQuoted]) => {
      const padded = String((digits < 0n ? -digits : digits) * 10n ** BigInt(zeros)).padStart(places + 1, '0');
      const point = padded.length - places;
      const exponent = places - zeros - 1;
      const text = `${digits < 0n ? '-' : ''}${padded.slice(0, point)}${places ? '.' : ''}${padded.slice(point)}${exponent ? `E${exponent}` : ''}`;
      return { digits, form: formOf(`{"amount":${isQuoted ? `"${text}"` : text}}`) };
    });
  check(amount, amount, (one, other) => expect(one.form === other.form).toBe(one.digits === other.digits));
});

test("a descriptor's case, spacing and Unicode form do not count, and another letter does", () => {
  const word = fc.string({
    unit: fc.oneof(fc.constantFrom(...'aßẞςΣİǆéᾳ'), fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 })),
    minLength: 1,
  });
  const respell = fc.constantFrom(
    (text) => text.normalize('NFD').toUpperCase(),
    (text) => text.toLowerCase(),
    (text) => text.normalize('NFD'),
    (text) => `\t${text.replaceAll(' ', ' \u00a0\n')} `,
    canonicalDescriptor,
  );
  check(fc.array(word, { maxLength: 3 }), respell, (words, change) => {
    const formFor = (descriptor) => formOf(JSON.stringify({ descriptor }));
    const descriptor = words.join(' ');
    expect(formFor(change(descriptor))).toBe(formFor(descriptor));
    expect(formFor(`${descriptor}x`)).not.toBe(formFor(descriptor));
  });
});

test('only economic fields count, and null is absent', () => {
  const currency = fc.constantFrom(undefined, null, 'EUR', 'eur', '', '1', 1, 'null', ['EUR']);
  check(currency, currency, fc.jsonValue({ maxDepth: 1 }), (one, other, note) => {
    const isSame = formOf(JSON.stringify({ currency: one, note })) === formOf(JSON.stringify({ currency: other }));
    expect(isSame).toBe((one ?? null) === (other ?? null));
  });
});

function objectOrNull(text) {
  try {
    return text.trimStart().startsWith('{') ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}

function sorted(value) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((name) => [name, sorted(value[name])]),
  );
}
