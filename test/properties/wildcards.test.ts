import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matcherFor } from '../../src/simulator/faults/match.ts';
import { check } from './check.ts';

const NOTHING = { route: 'create', key: null, transactionId: null, descriptor: null };
const over = (characters, minLength) => fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength: 6 });

/** The definition, by trying every way. */
function fits(pattern, text) {
  if (pattern === '') return text === '';
  if (pattern[0] === '*') return fits(pattern.slice(1), text) || (text !== '' && fits(pattern, text.slice(1)));
  return pattern[0] === text[0] && fits(pattern.slice(1), text.slice(1));
}

test.each(['key', 'transactionId'])('a pattern for %s matches as the definition does', (field) => {
  check(over('aaaA.***', 1), over('aaaaA.*', 1), (pattern, text) => {
    const matches = matcherFor({ [field]: pattern });
    expect(matches({ ...NOTHING, [field]: text })).toBe(fits(pattern, text));
    expect(matches(NOTHING)).toBe(false);
  });
});

test('a pattern for the descriptor does too, once case and spacing are put aside', () => {
  const plain = (text) => text.toLowerCase().split(' ').filter(Boolean).join(' ');
  check(over('aAb ***', 1), over('aaAb ', 1), (pattern, descriptor) => {
    expect(matcherFor({ descriptor: pattern })({ ...NOTHING, descriptor })).toBe(
      fits(plain(pattern), plain(descriptor)),
    );
  });
});
