import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../../base/input/input-error.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../../noryo/contract/settings.ts';
import { pointOf } from '../../../simulator/faults/rule.ts';
import type { Controls } from '../controls.ts';
import type { SavedScenario } from '../views.ts';
import { savedFaults } from './saved-faults.ts';
import { savedSteps } from './saved-steps.ts';

const SAVED_DESCRIPTION = 'What happened to a client, as noryo-sim saved it.';
const MAX_FAULTS = 1000;

/** A scenario has one workspace. Of several, it takes that of the latest attempt. */
export function historyAsScenario(controls: Controls, all = controls.journal().attempts): SavedScenario {
  const { dropped } = controls.journal();
  const workspace = all.at(-1)?.workspace;
  if (!workspace) throw new InputError('there is nothing to save: no attempt has arrived in this workspace.');
  const attempts = all.filter((attempt) => attempt.workspace === workspace);
  if (dropped > 0 || attempts.reduce((sum, { effects }) => sum + effects.length, 0) > MAX_FAULTS)
    throw new InputError(
      'too much has happened to save. Clear it, with z in the UI or with reset, and make it happen again.',
    );
  const own = controls.in(workspace);
  const changed = Object.entries(own.settings()).filter(
    ([name, value]) => !isDeepStrictEqual(value, DEFAULT_SETTINGS[name as keyof Settings]),
  );
  const onPort = own.rules().find((rule) => rule.fired > 0 && pointOf(rule) === 'connection');
  const steps = savedSteps(attempts);
  const why = ' It has no steps, since the calls were too many, or met results that were stored before.';
  return {
    description:
      SAVED_DESCRIPTION +
      (steps ? '' : why) +
      (onPort ? ` It leaves out ${onPort.fault}, which struck no attempt.` : ''),
    seed: own.seed(),
    ...(changed.length > 0 && { settings: Object.fromEntries(changed) }),
    faults: savedFaults(attempts, own.settings()),
    ...(steps && { steps }),
  };
}
