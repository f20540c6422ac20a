// Draws docs/ui.svg from a real run of the UI: npx tsx scripts/picture.ts
import { writeFileSync } from 'node:fs';
import chalk from 'chalk';
import { startServer } from '../src/server/http/start-server.ts';
import { runUi } from '../src/tui/run-ui.tsx';
import { VirtualTerminal } from '../test/tui/virtual-terminal.ts';
import { terminalSvg } from './picture-svg.ts';

const [COLUMNS, ROWS] = [100, 18];

/** Keys to press, and what the screen shows once they have had their effect. */
const STORY: [keys: string, outcome: RegExp][] = [
  ['n', /k1 .*200 OK/],
  ['en', /k2 .*503/],
  ['r', /k2 .*200 OK/],
  ['fsettled-500\r\rn', /k3 .*500/],
  ['r', /k3 .*200 replayed/],
  ['sn', /k4 .*200 OK/],
  ['R', /k5 .*200 deduplicated/],
  ['dN', /k6 .*connection reset/],
  ['R', /k7 .*200 OK/],
  ['xcaaG', /Findings \(\d\)/],
];

chalk.level = 1;
const server = await startServer({ seed: 7, port: 4820 });
const terminal = new VirtualTerminal(COLUMNS, ROWS);
runUi(server, terminal.input, terminal);
for (const [keys, outcome] of STORY) {
  await terminal.press(keys);
  await terminal.shows(outcome);
  // At a person's pace, so that the times differ.
  await new Promise((resolve) => setTimeout(resolve, 1200));
}
const title = 'The noryo-sim terminal UI: for each attempt, what the client saw beside what Noryo did and billed';
writeFileSync(new URL('../docs/ui.svg', import.meta.url), terminalSvg(terminal.styledLines, COLUMNS, title));
await server.close();
