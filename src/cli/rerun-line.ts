import type { Option } from 'commander';
import { sourceOf } from '../check/trials/select.ts';
import { ownCommand } from '../input/own-command.ts';
import type { Rerun } from '../report/check-text.ts';
import { CLIENT_GROUP, JUDGING_GROUP, SIMULATOR_GROUP } from './trial-command.ts';
import type { Invocation } from './trial-options.ts';

/** Makes the command line for one trial. It repeats the flags that bear on a verdict, and names the same `--config`. */
export function rerunner({ cli, flags }: Invocation): Rerun {
  const bearsOnVerdict = ({ long, helpGroupHeading = '' }: Option): boolean =>
    long === '--config' ||
    (long !== '--seed' && [CLIENT_GROUP, JUDGING_GROUP, SIMULATOR_GROUP].includes(helpGroupHeading));
  const shared = cli.options.filter(bearsOnVerdict).flatMap((option) => {
    if (cli.getOptionValueSource(option.attributeName()) !== 'cli') return [];
    const values = [cli.getOptionValue(option.attributeName())].flat();
    return values.flatMap((value) => [`${option.long}`, ...(option.required ? [String(value)] : [])]);
  });
  const command = cli.args.length > 0 ? ['--', ...cli.args] : [];
  return ({ trial, seed, verdict }) => {
    const isScript = cli.name() === 'fuzz' && trial.scenario !== undefined;
    // Only a script that fails is saved.
    if (isScript && verdict !== 'fail') return null;
    const needsSeed = trial.scenario && !isScript && (seed !== trial.scenario.seed || flags.config);
    const chance = needsSeed ? ['--seed', String(seed)] : [];
    return ownCommand(['check', '--scenario', sourceOf(trial), ...chance, ...shared, ...command]);
  };
}
