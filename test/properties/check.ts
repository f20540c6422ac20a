import fc from 'fast-check';
import { expect } from 'vitest';
import { InputError } from '../../src/base/input/input-error.ts';

export function check(...arbitrariesThenPredicate) {
  const predicate = arbitrariesThenPredicate.pop();
  const property = fc.property(...arbitrariesThenPredicate, (...values) => void predicate(...values));
  fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 1000) });
}

/** Text made of a syntax's own pieces, which gets further into a parser than noise does, and noise. */
export function textFrom(pieces) {
  return fc.oneof(fc.string({ unit: fc.constantFrom(...pieces) }), fc.string({ unit: 'binary' }));
}

/** What `parse` gives, or null if it refuses in one short, printable sentence. Any other error fails the test. */
export function valueOrClearError(parse) {
  try {
    return parse();
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/^\P{Cc}{10,600}[.?]$/u);
    return null;
  }
}
