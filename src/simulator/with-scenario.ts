import { Merchants } from '../noryo/engine/merchants.ts';
import type { SimulationOptions } from './simulation.ts';

/** Options on top of a scenario: their seed, settings and merchants win, and their rules come after its own. */
export function withScenario<Options extends SimulationOptions>(
  scenario: SimulationOptions,
  options: Options,
): Options {
  const [own, scenarios] = [options.merchants, scenario.merchants];
  return {
    ...options,
    seed: options.seed ?? scenario.seed,
    settings: { ...scenario.settings, ...options.settings },
    merchants: own && scenarios ? new Merchants([...own.entries, ...scenarios.entries]) : (own ?? scenarios),
    faults: [...(scenario.faults ?? []), ...(options.faults ?? [])],
  };
}
