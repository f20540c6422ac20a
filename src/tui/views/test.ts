import { style } from '../style.ts';
import { pageView } from './page-view.ts';

/** Each line of the test fits the narrowest screen, so that it can be copied as it stands. */
export const testView = pageView(({ savedAs }) => [
  style.quiet('// Paste this in a vitest file, and put in the call to your client.'),
  "import { test } from 'noryo-sim/vitest';",
  '',
  "test('the client survives what went wrong', async ({ sim }) => {",
  `  await sim.scenario('./${savedAs}');`,
  `  await ${style.notable('myClient(sim.url, sim.apiKey).enrich(transaction)')};`,
  '  await sim.verify();',
  '});',
]);
