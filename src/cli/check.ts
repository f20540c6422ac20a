import type { Command } from 'commander';
import { commaSeparated } from '../base/input/names.ts';
import { flag, repeatable } from './flags.ts';
import { type TrialFlags, withTrialFlags } from './trial-command.ts';

interface CheckFlags extends TrialFlags {
  scenario?: string[];
  skip?: string[];
  bail?: boolean;
}

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('put a client through trials, and judge its bill and its results');
  withTrialFlags(command, [
    flag(
      '--scenario <name|file>',
      'run this trial or scenario after happy-path; list names them (repeatable)',
      repeatable,
    ),
    flag('--skip <trial>', 'leave a trial out (repeatable)', repeatable),
    command.createOption('--bail', 'stop at the first trial that fails, and show only its gravest mistake'),
  ]).action(() => checkClient(command));
}

async function checkClient(cli: Command): Promise<void> {
  const { selectTrials } = await import('../check/trials/select.ts');
  const { check } = await import('../check/check.ts');
  const { readInvocation } = await import('./trial-options.ts');
  const { trialSession } = await import('./trial-session.ts');
  const invocation = await readInvocation<CheckFlags>(cli);
  const { suite, scenario = [], skip, bail } = invocation.flags;
  const selection = selectTrials(commaSeparated(suite), scenario, commaSeparated(skip));
  await trialSession(invocation, {
    trialNames: selection.trials.map(({ name }) => name),
    bail,
    run: (options, progress) => check(selection, { ...options, bail }, progress),
  });
}
