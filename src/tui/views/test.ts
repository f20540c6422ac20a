import { counted } from '../../base/common/phrases.ts';
import { style } from '../style.ts';
import { pageView } from './page-view.ts';

/** Each line of the test fits the narrowest screen, so that it can be copied as it stands. */
export const testView = pageView(({ saved: { file, callsBefore } }) => [
  style.quiet('// Paste this in a vitest file, and put in the call to your client.'),
  "import { test } from 'noryo-sim/vitest';",
  '',
  "test('the client survives what went wrong', async ({ sim }) => {",
  `  await sim.scenario('./${file}');`,
  `  await ${style.notable('myClient(sim.url, sim.apiKey).enrich(transaction)')};`,
  '  await sim.verify();',
  '});',
  ...(callsBefore > 0
    ? [
        '',
        style.notable(
          `// The first fault came after ${counted(callsBefore, 'other call')}, which the test must make too.`,
        ),
        style.quiet('// For a shorter test, press Esc and Z, and make only the mistake happen again.'),
      ]
    : []),
]);
