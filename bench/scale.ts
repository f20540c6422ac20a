import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { load } from './load.ts';
import { inRounds, printMedians, printRatio } from './rounds.ts';
import { launch, noryoSim } from './servers.ts';

const SMALL = 100_000;
const LARGE = 1_000_000;
/** Few enough that the small database stays near its size over all the rounds. */
const ROUND_CALLS = 6000;

/** Fills two files through the API, then compares them. */
export async function scale(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'noryo-sim-bench-'));
  const small = await launch(noryoSim('--db', join(folder, 'small.db')));
  const large = await launch(noryoSim('--db', join(folder, 'large.db')));
  try {
    await load({ url: large.url, calls: SMALL });
    const beforeMiB = large.residentMiB();
    await load({ url: large.url, calls: LARGE - SMALL, seconds: 1800 });
    const afterMiB = large.residentMiB();
    const growth = ((afterMiB / beforeMiB - 1) * 100).toFixed(0);
    console.log(
      `  resident memory: ${beforeMiB.toFixed(0)} MiB at 100,000 calls, ${afterMiB.toFixed(0)} MiB at a million (${growth}%)`,
    );

    await load({ url: small.url, calls: SMALL });
    const servers = { 'a million': large, '100,000': small };
    const results = await inRounds(servers, 7, async ({ url }) => (await load({ url, calls: ROUND_CALLS })).perSecond);
    printMedians(results, 'calls a second');
    printRatio(results, 'a million', '100,000');
  } finally {
    await Promise.all([small.stop(), large.stop()]);
    rmSync(folder, { recursive: true });
  }
}
