import { test as baseTest, expect, type TestAPI } from 'vitest';
import type { MistakeName } from '../judge/list.ts';
import { neverFiredWarnings } from '../judge/unfired-rules.ts';
import { matchers } from './matchers.ts';
import type { ReportOptions, Simulator, WaitOptions } from './simulator.ts';
import { type StartOptions, startSimulator } from './start-simulator.ts';

interface Fixtures {
  /** A simulator of this test's own, closed when the test ends. */
  sim: Simulator;
  /** What `sim` is started with. Override it with `test.extend({ simOptions: { seed: 7 } })`. */
  simOptions: StartOptions;
}

/**
 * vitest's `test`, with a `sim` fixture. Importing it also adds the matchers to `expect`.
 * @example
 * test('a 500 is billed once', async ({ sim }) => {
 *   await sim.inject('settled-500');
 *   await myClient(sim.url, sim.apiKey).enrich(transaction);
 *   await expect(sim).toHaveBilled(1);
 * });
 */
export const test: TestAPI<Fixtures> = baseTest.extend<Fixtures>({
  simOptions: {},
  sim: async ({ simOptions, task }, use) => {
    const sim = await startSimulator(simOptions);
    await use(sim);
    for (const warning of await unfiredWarnings(sim)) console.warn(`noryo-sim, in "${task.name}": ${warning}`);
    await sim.close();
  },
});

/** A test whose fault never fired has passed without being put to it. */
async function unfiredWarnings(sim: Simulator): Promise<string[]> {
  const everywhere = sim.workspace('*');
  // The test may have closed the simulator itself.
  const rules = await everywhere.faults().catch(() => []);
  return rules.some(({ fired }) => fired === 0) ? neverFiredWarnings(rules, await everywhere.attempts()) : [];
}

expect.extend(matchers);

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat vitest's own declaration.
  interface Matchers<T = any> {
    /** The judge's verdict is `pass`, as for `sim.verify()`. Await it. */
    toPassVerification(options?: ReportOptions): Promise<void>;
    /** The judge finds this mistake, as an error or a warning. Await it. */
    toHaveFinding(mistake: MistakeName, options?: ReportOptions): Promise<void>;
    /** The simulator's bill is this many units. Await it. */
    toHaveBilled(units: number, options?: WaitOptions): Promise<void>;
    /** This many attempts have arrived. Await it. */
    toHaveAttempts(count: number, options?: WaitOptions): Promise<void>;
    /** The attempts got these statuses, in order of arrival, with `null` for no whole answer. Await it. */
    toHaveAnswered(statuses: (number | null)[], options?: WaitOptions): Promise<void>;
  }
}
