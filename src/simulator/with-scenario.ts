import type { SimulationOptions } from './simulation.ts';

/** Options on top of a scenario: their seed and settings win, and their rules come after its own. */
export function withScenario<Options extends SimulationOptions>(
  scenario: SimulationOptions,
  options: Options,
): Options {
  return {
    ...options,
    seed: options.seed ?? scenario.seed,
    settings: { ...scenario.settings, ...options.settings },
    faults: [...(scenario.faults ?? []), ...(options.faults ?? [])],
  };
}
