import { afterAll, describe, test } from 'vitest';
import { findingsSummary } from '../report/check-summary.ts';
import type { CheckClientOptions, ClientFunction } from './check-options.ts';

/** The trials have time limits of their own. */
const NO_TIMEOUT = 0;

/**
 * Declares a test for each trial of `checkClient`. The trials run side by side, during the first of them.
 * @example
 * testClient(({ url, apiKey, signal }) => myClient(url, apiKey).enrich(transaction, signal));
 */
export function testClient(client: ClientFunction, options: CheckClientOptions = {}): void {
  describe(client?.name || 'the Noryo client', async () => {
    const { FunctionCheck, outcomeText } = await import('./function-check.ts');
    const check = new FunctionCheck(client, options);
    const stopper = new AbortController();
    let running: ReturnType<typeof check.run> | undefined;
    afterAll(() => stopper.abort());

    for (const name of check.trialNames) {
      test(name, { timeout: NO_TIMEOUT }, async (context) => {
        // A filter such as `-t` leaves some of the tests out.
        const chosen = context.task.suite?.tasks.flatMap((task) => (task.mode === 'run' ? task.name : []));
        running ??= check.run(stopper.signal, chosen);
        const outcome = await running;
        const [baseline] = outcome.results;
        // Alone, as under `-t`, a test must not be skipped because the baseline failed.
        const isAlone = chosen?.[0] !== check.trialNames[0];
        const result =
          outcome.results.find(({ trial }) => trial.name === name) ??
          (isAlone && baseline?.verdict !== 'pass' ? baseline : undefined);
        if (!result) return context.skip(outcome.skipped.find(({ trial }) => trial.name === name)?.reason);
        const own = {
          ...outcome,
          verdict: result.verdict,
          results: [result],
          skipped: [],
          untried: [],
          skipFlag: null,
        };
        if (result.verdict !== 'pass') throw new Error(outcomeText(own, findingsSummary([result])));
        for (const { mistake, message } of result.findings) console.warn(`noryo-sim warns of ${mistake}: ${message}`);
      });
    }
  });
}
