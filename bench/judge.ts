import { execa } from 'execa';
import { CREATE_PATH } from '../src/contract/call.ts';
import { DEFAULT_SCOPE } from '../src/contract/credential.ts';
import { Controls } from '../src/control/controls.ts';
import { parseRule } from '../src/faults/parse-rule.ts';
import { packagePath } from '../src/package-root.ts';
import { Simulation } from '../src/simulator/simulation.ts';
import type { Wire } from '../src/simulator/wire.ts';

const SIZES = [10_000, 40_000];
const REPEATS = 9;

interface Shape {
  rules: string[];
  call(index: number): { key: string; body: object };
}

const row = (index: number) => ({ descriptor: `SHOP ${index}`, external_transaction_id: `tx-${index}` });
const half = (index: number): number => index >> 1;

const SHAPES: Record<string, Shape> = {
  'a sound client, one retry each': {
    rules: ['settled-500:per=operation'],
    call: (index) => ({ key: `k${half(index)}`, body: row(half(index)) }),
  },
  'one operation': { rules: ['contention:times=always'], call: () => ({ key: 'k', body: row(0) }) },
  'one input, a new key each time': {
    rules: ['settled-500:times=always'],
    call: (index) => ({ key: `k${index}`, body: { descriptor: 'SHOP' } }),
  },
  'one key for every row': { rules: [], call: (index) => ({ key: 'k', body: row(index) }) },
  'no attempt retried': {
    rules: ['settled-500:times=always'],
    call: (index) => ({ key: `k${index}`, body: row(index) }),
  },
  'every retry with a changed body': {
    rules: ['settled-500:per=operation'],
    call: (index) => ({ key: `k${half(index)}`, body: { ...row(half(index)), sent_at: index } }),
  },
};

/** Fills a journal through the real simulation, with no socket. */
async function journalOf({ rules, call }: Shape, size: number): Promise<Simulation> {
  const simulation = new Simulation({ seed: 1, faults: rules.map(parseRule), settings: { journalLimit: size } });
  const wire: Wire = {
    deliver: (outcome) =>
      outcome.kind === 'problem'
        ? { status: outcome.status, body: '', retryAfterMs: outcome.retryAfter?.ms ?? null }
        : { status: 200, body: outcome.body, retryAfterMs: null },
    close() {},
    onClosed() {},
  };
  for (let index = 0; index < size; index += 1) {
    const { key, body } = call(index);
    const finished = new Promise((resolve) => simulation.events.once('finished', resolve));
    const fixed = { path: CREATE_PATH, enrichmentId: null, scope: DEFAULT_SCOPE, hasValidCredential: true };
    simulation.receive({ ...fixed, requestId: `req_${index}`, key, bytes: Buffer.from(JSON.stringify(body)) }, wire);
    await finished;
  }
  return simulation;
}

export async function timeReports(): Promise<void> {
  const table = [];
  for (const [shape, definition] of Object.entries(SHAPES)) {
    for (const attempts of SIZES) {
      const simulation = await journalOf(definition, attempts);
      const controls = new Controls(simulation, DEFAULT_SCOPE.workspace);
      let findings = 0;
      const times = Array.from({ length: REPEATS }, () => {
        const startMs = performance.now();
        findings = controls.report().findings.length;
        return Math.round(performance.now() - startMs);
      });
      const median = times.toSorted((one, other) => one - other)[REPEATS >> 1];
      table.push({ shape, attempts, findings, 'first ms': times[0], 'median ms': median });
      simulation.close();
    }
  }
  console.table(table);
}

export async function timeChecks(): Promise<void> {
  const client = [process.execPath, packagePath('examples/clients/fetch.mjs')];
  for (const jobs of ['1', '4']) {
    const { durationMs } = await execa(process.execPath, [
      packagePath('bin/noryo-sim.js'),
      'check',
      '--jobs',
      jobs,
      '--',
      ...client,
    ]);
    console.log(`  sixteen trials of the model client, --jobs ${jobs}: ${(durationMs / 1000).toFixed(1)} s`);
  }
}
