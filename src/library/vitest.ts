import { test as baseTest, expect, type TestAPI } from 'vitest';
import type { Match } from '../faults/match.ts';
import type { MistakeName } from '../judge/list.ts';
import { matchers } from './matchers.ts';
import type { ReportOptions, Simulator } from './simulator.ts';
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
  sim: async ({ simOptions }, use) => {
    const sim = await startSimulator(simOptions);
    await use(sim);
    await sim.close();
  },
});

expect.extend(matchers);

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat vitest's own declaration.
  interface Matchers<T = any> {
    /** The judge's verdict is `pass`, as for `sim.verify()`. Await it. */
    toPassVerification(options?: ReportOptions): Promise<void>;
    /** The judge finds this mistake, as an error or a warning. Await it. */
    toHaveFinding(mistake: MistakeName, options?: ReportOptions): Promise<void>;
    /** The simulator's bill is this many units. Await it. */
    toHaveBilled(units: number, match?: Match): Promise<void>;
    /** This many attempts have arrived. Await it. */
    toHaveAttempts(count: number, match?: Match): Promise<void>;
    /** The attempts got these statuses, in order of arrival, with `null` for no whole answer. Await it. */
    toHaveAnswered(statuses: (number | null)[], match?: Match): Promise<void>;
  }
}
