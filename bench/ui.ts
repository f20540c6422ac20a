import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { load, median } from './load.ts';

const ROUNDS = 5;
const ROUND_SECONDS = 5;
const [COLUMNS, ROWS] = [160, 48];
const BIN = fileURLToPath(new URL('../bin/noryo-sim.js', import.meta.url));
/** Enough to fill the journal, which is when the UI has most to read. */
const WARM_UP_CALLS = 12_000;
const KEY_PRESSES = 60;
const IDLE_SECONDS = 5;

async function start(flags: '--quiet' | '') {
  const command = `stty cols ${COLUMNS} rows ${ROWS}; exec "$NODE" "$BIN" --port 0 ${flags}`;
  const env = {
    ...process.env,
    NODE: process.execPath,
    BIN,
    SHELL: '/bin/sh',
    CI: '',
    TERM: 'xterm',
    FORCE_COLOR: '1',
  };
  const child = spawn('script', ['-qefc', command, '/dev/null'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  let bytes = 0;
  child.stdout.on('data', (chunk) => {
    bytes += chunk.length;
  });

  /** Resolves when the terminal is next sent this. */
  const shows = (pattern: RegExp): Promise<string> =>
    new Promise((resolve, reject) => {
      let text = '';
      const onExit = (): void => reject(new Error(`the simulator ended:\n${text}`));
      child.once('exit', onExit).stdout.on('data', function onData(chunk) {
        text += chunk;
        const [found] = pattern.exec(text) ?? [];
        if (found === undefined) return;
        child.off('exit', onExit).stdout.off('data', onData);
        resolve(found);
      });
    });

  const url = await shows(/http:\/\/[\d.]+:\d+(?=\D)/);
  await load({ url, calls: WARM_UP_CALLS });
  const press = (keys: string): void => void child.stdin.write(keys);
  async function stop(): Promise<void> {
    press('\x03');
    await once(child, 'exit');
  }
  return { url, shows, press, stop, bytes: () => bytes };
}

async function throughput(flags: '--quiet' | ''): Promise<number> {
  const { url, stop } = await start(flags);
  const { perSecond } = await load({ url, seconds: ROUND_SECONDS });
  await stop();
  return perSecond;
}

async function compareThroughput(): Promise<void> {
  const ratios: number[] = [];
  for (let round = 1; round <= ROUNDS; round += 1) {
    // Each goes first in turn, so that a drift in the machine's speed favours neither.
    const order = round % 2 === 1 ? (['--quiet', ''] as const) : (['', '--quiet'] as const);
    const rates = { '--quiet': 0, '': 0 };
    for (const flags of order) rates[flags] = await throughput(flags);
    ratios.push(rates[''] / rates['--quiet']);
    console.log(`round ${round}: --quiet ${rates['--quiet'].toFixed(0)}/s, UI ${rates[''].toFixed(0)}/s`);
  }
  const range = `${percent(Math.min(...ratios))} to ${percent(Math.max(...ratios))}`;
  console.log(`throughput with the UI open: ${percent(median(ratios))} of --quiet (median; ${range})`);
}

/** From writing a key to reading the frame that answers it. Each key redraws the full list of attempts. */
async function measureKeys(): Promise<void> {
  const { url, shows, press, stop } = await start('');
  let isPressing = true;
  const loading = (async () => {
    while (isPressing) await load({ url, seconds: 1 });
  })();
  const delays: number[] = [];
  for (let count = 0; count < KEY_PRESSES; count += 1) {
    // An uneven pause, so that keys land in every part of the UI's own rhythm.
    await sleep(200 + ((count * 137) % 300));
    const [key, answer] = count % 2 === 0 ? ['k', /paused/] : ['G', /following/];
    const beganMs = performance.now();
    press(key);
    await shows(answer);
    delays.push(performance.now() - beganMs);
  }
  isPressing = false;
  await loading;
  await stop();
  delays.sort((one, other) => one - other);
  const [p95, worst] = [delays[Math.ceil(0.95 * delays.length) - 1], delays.at(-1)].map((ms) => ms?.toFixed(0));
  console.log(`keys under load: median ${median(delays).toFixed(0)} ms, 95th percentile ${p95} ms, worst ${worst} ms`);
}

async function measureIdle(): Promise<void> {
  const { bytes, stop } = await start('');
  // The last frames of the warm-up are still to come.
  await sleep(7000);
  const before = bytes();
  await sleep(IDLE_SECONDS * 1000);
  console.log(`idle: ${bytes() - before} bytes written in ${IDLE_SECONDS} s`);
  await stop();
}

function percent(ratio: number): string {
  return `${(100 * ratio).toFixed(0)}%`;
}

/** What the UI costs. It needs util-linux's `script`, which gives the simulator a terminal. */
export async function uiCost(): Promise<void> {
  await compareThroughput();
  await measureKeys();
  await measureIdle();
}
