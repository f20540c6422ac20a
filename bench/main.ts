import { cpus } from 'node:os';
import { requireName } from '../src/base/input/names.ts';
import { launchTime, servingAgainstRelease, throughput } from './against-peers.ts';
import { delay } from './delay.ts';
import { embedded } from './embedded.ts';
import {
  checkAgainstRelease,
  guardCost,
  timeChecks,
  timeFunction,
  timeReports,
  timeResults,
  timeStacks,
} from './judge.ts';
import { tlsThroughput, wireThroughput } from './options.ts';
import { scale } from './scale.ts';
import { timeStore } from './store.ts';
import { uiCost } from './ui.ts';

const BENCHMARKS = {
  throughput,
  tls: tlsThroughput,
  wire: wireThroughput,
  launch: launchTime,
  embedded,
  delay,
  scale,
  report: timeReports,
  check: timeChecks,
  release: checkAgainstRelease,
  'release-serving': servingAgainstRelease,
  guard: guardCost,
  function: timeFunction,
  stacks: timeStacks,
  store: timeStore,
  results: timeResults,
  ui: uiCost,
};
const NAMES = Object.keys(BENCHMARKS) as (keyof typeof BENCHMARKS)[];

const asked = process.argv.slice(2).map((name) => requireName('benchmark', name, NAMES));
console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Figures are a median (lowest to highest).`,
);
for (const name of asked.length > 0 ? asked : NAMES) {
  console.log(`\n${name}`);
  await BENCHMARKS[name]();
}
