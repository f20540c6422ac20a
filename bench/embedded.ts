import { startSimulator } from 'noryo-sim';
import { median } from './load.ts';

const RUNS = 500;

export async function embedded(): Promise<void> {
  const timesMs: number[] = [];
  for (let run = 0; run < RUNS; run += 1) {
    const startMs = performance.now();
    await (await startSimulator()).close();
    timesMs.push(performance.now() - startMs);
  }
  const slow = timesMs.toSorted((one, other) => one - other)[RUNS * 0.99 - 1];
  console.log(
    `  start and stop: median ${median(timesMs).toFixed(2)} ms, 99% within ${slow?.toFixed(2)} ms, the first ${timesMs[0]?.toFixed(1)} ms`,
  );
}
