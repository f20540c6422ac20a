import { stringify } from 'yaml';
import { type Rule, withoutDefaults } from '../faults/rule.ts';

/** A script that `fuzz` found, as a scenario in the format that the file's name promises. */
export function scriptFile(file: string, script: Rule[], seed: number): string {
  const scenario = {
    description: 'The faults that broke a client under noryo-sim fuzz.',
    seed,
    faults: script.map(withoutDefaults),
  };
  return /\.json$/i.test(file) ? `${JSON.stringify(scenario, null, 2)}\n` : stringify(scenario);
}
