import { gunzipSync } from 'node:zlib';
import { DEFAULT_SETTINGS } from '../../src/noryo/contract/settings.ts';
import { recordOfJournal } from '../../src/report/run.ts';
import { reportFor } from '../../src/report/run-report.ts';
import { simulator } from '../support/simulator.ts';

/** Seven rows, each billed for a 500 and again under a new key. */
export async function sevenDoubleBills(descriptorOf = (row) => `SHOP ${row}`) {
  const sim = await simulator();
  for (let row = 1; row <= 7; row += 1) {
    await sim.inject('settled-500');
    for (const key of [`a${row}`, `b${row}`]) await sim.create({ key, fields: { descriptor: descriptorOf(row) } });
  }
  return { sim, report: await sim.report(), attempts: await sim.attempts() };
}

/** The JSON of the calls that a page carries. */
export function unpacked(page) {
  return gunzipSync(Buffer.from(/id="attempts">([^<]*)/.exec(page)[1], 'base64')).toString();
}

/** What the page and the Markdown are given for a running simulator. */
export function modelOf(report, attempts) {
  return reportFor('anyone', recordOfJournal(report, attempts, { ...DEFAULT_SETTINGS, workspace: 'default' }));
}
