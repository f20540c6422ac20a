import { faultNamed } from '../../faults/list.ts';
import type { Rule } from '../../faults/rule.ts';
import type { LoadedScenario } from '../../scenario/load-scenario.ts';
import type { ListedTrial, Trial } from './trial.ts';

/** A scenario's faults, fired as they are written. Its steps are not played. */
export function scenarioTrial(
  { name, description, isBundled, faults = [], seed, settings, merchants }: LoadedScenario,
  file: string,
): Trial {
  return {
    name,
    source: isBundled ? name : file,
    scenario: { faults, seed, description },
    settings,
    merchants,
    async play(stage) {
      // A rule that closes the port does so as it is armed, and its time must not run out during --before.
      const closesPort = faults.some(({ fault }) => faultNamed(fault).port === 'closed');
      if (closesPort) await stage.prepare();
      stage.arm(faults);
      await stage.server.settled();
      return stage.run();
    },
  };
}

/** A script that `fuzz` drew up, and would save as `file`. It may well be longer than the client's run. */
export function scriptTrial(name: string, faults: Rule[], file: string): Trial {
  return {
    name,
    source: file,
    scenario: { faults },
    play(stage) {
      stage.arm(faults, { mayStayUnfired: () => true });
      stage.allowTimeFor(faults.length);
      return stage.run();
    },
  };
}

export function scriptOf({ scenario }: ListedTrial): Rule[] {
  return scenario?.faults ?? [];
}
