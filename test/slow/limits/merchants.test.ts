import { expect, test } from 'vitest';
import { scratchFile } from '../../support/cli.ts';
import { capped } from './capped.ts';

const ENTRIES = Array.from({ length: 100_000 }, (_, n) => ({ match: `*SHOP ${n} *PARIS*`, name: `Shop ${n}` }));
const FORMS = {
  csv: () => `match,name\n${ENTRIES.map(({ match, name }) => `${match},${name}\n`).join('')}`,
  json: () => JSON.stringify(ENTRIES, null, 2),
  yaml: () => ENTRIES.map(({ match, name }) => `- match: "${match}"\n  name: ${name}\n`).join(''),
};

test.each(Object.keys(FORMS))('100,000 merchants in %s fit under the cap', async (form) => {
  const server = await capped(['--merchants', scratchFile(`merchants.${form}`, FORMS[form]())]);
  const { json } = await server.create({ key: 'k', fields: { descriptor: 'CB SHOP 99999 RIVOLI PARIS 04' } });
  expect(json.merchant.name).toBe('Shop 99999');
});
