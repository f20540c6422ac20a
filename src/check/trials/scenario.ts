import { shortened } from '../../base/common/phrases.ts';
import { printable } from '../../base/input/printable.ts';
import { faultNamed } from '../../simulator/faults/list.ts';
import { formatRule, type Rule } from '../../simulator/faults/rule.ts';
import type { LoadedScenario } from '../../simulator/scenario/load-scenario.ts';
import type { ListedTrial, Trial } from './trial.ts';

const MAX_ABOUT_LENGTH = 400;

/** A scenario's faults, fired as they are written. Its steps are not played. */
export function scenarioTrial(
  { name, description, isBundled, faults = [], seed, settings, merchants }: LoadedScenario,
  file: string,
): Trial {
  return {
    name,
    ...described(faults, description),
    source: isBundled ? name : file,
    scenario: { faults, seed },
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
    ...described(faults),
    source: file,
    scenario: { faults },
    play(stage) {
      stage.arm(faults, { mayStayUnfired: () => true });
      return stage.run();
    },
  };
}

export function scriptOf({ scenario }: ListedTrial): Rule[] {
  return scenario?.faults ?? [];
}

/** A scenario with a kill needs `--results`, since only the stored rows show what the kill lost. */
function described(faults: Rule[], description = ''): Pick<Trial, 'about' | 'needsResults'> {
  const rules = faults.length > 0 ? `It arms ${faults.map(formatRule).join(', ')}.` : 'It arms no fault.';
  return {
    about: printable(shortened(description.trim() || rules, MAX_ABOUT_LENGTH)),
    needsResults: faults.some(({ fault }) => fault === 'kill'),
  };
}
