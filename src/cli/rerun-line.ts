import type { Option } from 'commander';
import type { TrialResult } from '../check/run-trial.ts';
import { sourceOf } from '../check/trials/select.ts';
import { ownCommand } from '../input/own-command.ts';
import { shellLine } from '../input/shell-line.ts';
import type { Rerun } from '../report/check-text.ts';
import type { SafeRerun } from '../report/run-record.ts';
import { CLIENT_GROUP, JUDGING_GROUP, LINE_FLAGS, SIMULATOR_GROUP } from './trial-command.ts';
import type { Invocation } from './trial-options.ts';

/** Makes the command line for one trial. It repeats the flags that bear on a verdict, and names the same `--config`. */
export function rerunner(invocation: Invocation): Rerun {
  const { cli } = invocation;
  const bearsOnVerdict = ({ long, helpGroupHeading = '' }: Option): boolean =>
    long === '--config' ||
    long === '--results' ||
    long === '--no-results' ||
    (long !== '--seed' && [CLIENT_GROUP, JUDGING_GROUP, SIMULATOR_GROUP].includes(helpGroupHeading));
  const shared = cli.options.filter(bearsOnVerdict).flatMap((option) => {
    if (cli.getOptionValueSource(option.attributeName()) !== 'cli') return [];
    const values = [cli.getOptionValue(option.attributeName())]
      .flat()
      .filter((value) => (value === false) === option.negate);
    return values.flatMap((value) => [`${option.long}`, ...(option.required ? [String(value)] : [])]);
  });
  const command = cli.args.length > 0 ? ['--', ...cli.args] : [];
  return (result) => {
    const choice = choiceOf(result, invocation);
    return choice && ownCommand(['check', ...choice, ...shared, ...command]);
  };
}

/** The same for a report that is handed on. If the line would have a command, a shell line or a variable, it gives only what to add. */
export function safeRerunner(invocation: Invocation): (result: TrialResult) => SafeRerun | null {
  const { cli } = invocation;
  const isWhole =
    cli.args.length === 0 &&
    [...LINE_FLAGS, 'env'].every((name) => cli.getOptionValueSource(name) !== 'cli' || !cli.getOptionValue(name));
  const rerun = rerunner(invocation);
  return (result) => {
    const choice = choiceOf(result, invocation);
    return choice && { isWhole, line: isWhole ? (rerun(result) as string) : shellLine(choice) };
  };
}

/** The flags that choose this trial. Null if none can. */
function choiceOf({ trial, seed, verdict }: TrialResult, { cli, flags }: Invocation): string[] | null {
  const isScript = cli.name() === 'fuzz' && trial.scenario !== undefined;
  // Only a script that fails is saved.
  if (isScript && (verdict !== 'fail' || !trial.source)) return null;
  const needsSeed = trial.scenario && !isScript && (seed !== trial.scenario.seed || flags.config);
  return ['--scenario', sourceOf(trial), ...(needsSeed ? ['--seed', String(seed)] : [])];
}
