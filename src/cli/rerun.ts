import type { Option } from 'commander';
import { andList } from '../base/common/phrases.ts';
import { shellLine } from '../base/input/shell-line.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { sourceOf } from '../check/trials/select.ts';
import type { Rerun } from '../report/run.ts';
import { CLIENT_GROUP, JUDGING_GROUP, SIMULATOR_GROUP } from './trial-command.ts';
import type { Invocation } from './trial-options.ts';

/** Returns the function that says what runs a trial again. It names the user's other flags but not their values, which may be secret. */
export function rerunner({ cli, flags }: Invocation): (result: TrialResult) => Rerun | null {
  const bearsOnVerdict = (option: Option): boolean => {
    const name = option.attributeName();
    const isGiven = cli.getOptionValueSource(name) === 'cli' && (cli.getOptionValue(name) === false) === option.negate;
    const isInGroup = [CLIENT_GROUP, JUDGING_GROUP, SIMULATOR_GROUP].includes(option.helpGroupHeading ?? '');
    return isGiven && name !== 'seed' && (isInGroup || name === 'config' || name === 'results');
  };
  const kept = [
    ...cli.options.filter(bearsOnVerdict).map(({ long }) => `${long}`),
    ...(cli.args[0] ? ['command'] : []),
  ];
  const hint = `Give these flags to check, in place of any --suite or --scenario. Keep your ${andList(kept)}.`;
  return ({ trial, seed, verdict }) => {
    const isScript = cli.name() === 'fuzz' && trial.scenario !== undefined;
    // Only a script that fails is saved.
    if (isScript && (verdict !== 'fail' || !trial.source)) return null;
    const needsSeed = trial.scenario && !isScript && (seed !== trial.scenario.seed || flags.config);
    return { flags: shellLine(['--scenario', sourceOf(trial), ...(needsSeed ? ['--seed', String(seed)] : [])]), hint };
  };
}
