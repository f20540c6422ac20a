import type { CheckJson } from '../judge/findings/check-report.ts';
import type { CheckClientOptions, ClientFunction } from './check-options.ts';

/**
 * Puts a function through the `basic` and `network` trials, each on a simulator of its own, in this process.
 * Resolves to the report on a pass, and otherwise rejects with the findings.
 * @example
 * await checkClient(({ url, apiKey, signal }) => myClient(url, apiKey).enrich(transaction, signal));
 */
export async function checkClient(client: ClientFunction, options: CheckClientOptions = {}): Promise<CheckJson> {
  // Most tests never need the trials, which take a while to load.
  const { FunctionCheck, outcomeJson, outcomeText } = await import('./function-check.ts');
  const outcome = await new FunctionCheck(client, options).run();
  if (outcome.verdict !== 'pass') throw new Error(outcomeText(outcome));
  return outcomeJson(outcome);
}
