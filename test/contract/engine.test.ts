import { expect, test } from 'vitest';
import { CATALOGUE } from '../../src/noryo/engine/catalogue.ts';
import { resolveDescriptor } from '../../src/noryo/engine/resolve-descriptor.ts';
import { simulator } from '../support/simulator.ts';

test.each([
  ['SQ *BLUE BOTTLE 0421', { name: 'Blue Bottle Coffee', intermediary: 'Square' }],
  ['PAYPAL *SPOTIFY', { name: 'Spotify', intermediary: 'PayPal' }],
  ['CB MONOPRIX 12/03 PARIS 15', { name: 'Monoprix', intermediary: null }],
  ['PAIEMENT CB 1203 CARREFOUR CITY', { name: 'Carrefour' }],
  ['PRLV SEPA EDF', { name: 'EDF', category: 'utilities' }],
  ['UBER *EATS', { name: 'Uber Eats' }],
  ['uber   *trip', { name: 'Uber' }],
  ["MCDONALD'S #4411", { name: "McDonald's" }],
  ['NETFLIX.COM', { name: 'Netflix' }],
  ['SUMUP *CAFÉ ÉMILE 03.12', { name: 'Café Émile', category: null, intermediary: 'SumUp', confidence: 0.35 }],
  ['ローソン 0421', { name: 'ローソン', category: null }],
  ['CB 1203', { name: 'Cb 1203', category: null }],
])('A16: the engine resolves %s', async (descriptor, merchant) => {
  const sim = await simulator();
  expect((await sim.create({ key: 'k', fields: { descriptor } })).json).toMatchObject({ status: 'resolved', merchant });
});

test('A16: a descriptor with no letters is not found', () => {
  expect(resolveDescriptor('12/03 #0421')).toEqual({ status: 'not_found', merchant: null });
});

test('every spelling in the catalogue reaches its merchant', () => {
  for (const [spellings, name] of CATALOGUE) {
    for (const spelling of spellings.split('|'))
      expect(resolveDescriptor(`CB ${spelling} 0421`).merchant.name).toBe(name);
  }
});
