import { test as baseTest, expect, type TestAPI, type TestContext } from 'vitest';
import { neverFiredWarnings } from '../judge/findings/unfired-rules.ts';
import type { MistakeName } from '../judge/mistakes.ts';
import { seedLine } from '../server/control/explain-report.ts';
import { failure, matchers } from './matchers.ts';
import type { ReportOptions, Simulator, WaitOptions } from './simulator.ts';
import { type StartOptions, startSimulator } from './start-simulator.ts';

interface Fixtures {
  /** A simulator of this test's own, closed when the test ends. */
  sim: Simulator;
  /** What `sim` is started with. Override it with `test.extend({ simOptions: { seed: 7 } })`. */
  simOptions: StartOptions;
}

const FIXTURES = {
  simOptions: {},
  async sim({ simOptions, task }: Omit<Fixtures, 'sim'> & TestContext, use: (sim: Simulator) => Promise<void>) {
    const sim = await startSimulator(simOptions);
    await use(sim);
    await addTimeline(task.result?.errors ?? [], sim);
    for (const warning of await unfiredWarnings(sim)) console.warn(`noryo-sim, in "${task.name}": ${warning}`);
    await sim.close();
  },
};

/**
 * vitest's `test`, with a `sim` fixture. Importing it also adds the matchers to `expect`.
 * @example
 * test('a 500 is billed once', async ({ sim }) => {
 *   await sim.inject('settled-500');
 *   await myClient(sim.url, sim.apiKey).enrich(transaction);
 *   await expect(sim).toHaveBilled(1);
 * });
 */
export const test: TestAPI<Fixtures> =
  'override' in baseTest ? baseTest.extend<Fixtures>(FIXTURES) : rebinding(baseTest, FIXTURES);

/**
 * Before 4.1, which brought `override`, vitest ties a fixture to those that it uses as they stood when it was defined.
 * So new `simOptions` reach `sim` only if every fixture is defined again along with them.
 */
function rebinding(parent: TestAPI, added: object, inherited: object = {}): TestAPI<Fixtures> {
  const all = { ...inherited, ...added };
  const extended = 'simOptions' in added ? baseTest.extend(all) : parent.extend(added);
  const original = { extend: extended.extend.bind(extended) } as TestAPI;
  return Object.assign(extended, {
    extend: (more: object) => rebinding(original, more, all),
  }) as unknown as TestAPI<Fixtures>;
}

/** Whatever failed the test, a timeout included, is shown with what happened and the seed. */
async function addTimeline(errors: { message: string; stack?: string }[], sim: Simulator): Promise<void> {
  const error = errors.at(-1);
  if (!error || error.message?.includes(seedLine(sim.seed))) return;
  const { message = '', stack } = error;
  // The test may have closed the simulator itself.
  const journal = await sim
    .workspace('*')
    .journal()
    .catch(() => null);
  error.message = journal ? failure(sim, message, journal) : `${message}\n\n${seedLine(sim.seed)}`;
  error.stack = message ? stack?.replace(message, () => error.message) : stack;
}

/** A test whose fault never fired has passed without being put to it. */
async function unfiredWarnings(sim: Simulator): Promise<string[]> {
  const everywhere = sim.workspace('*');
  // The test may have closed the simulator itself.
  const rules = await everywhere.faults().catch(() => []);
  return rules.some(({ fired }) => fired === 0) ? neverFiredWarnings(rules, await everywhere.attempts()) : [];
}

export { testClient } from './test-client.ts';

expect.extend(matchers);

declare module 'vitest' {
  // With no type parameters, since they differ between vitest's versions.
  interface Assertion {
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
