import type { Command } from 'commander';
import { flag, repeatable } from './flags.ts';
import { type TrialFlags, withTrialFlags } from './trial-command.ts';

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('run a client through sixteen trials, and judge its retries')
    .addOption(
      flag(
        '--scenario <name|file>',
        'run this after happy-path, in place of the other trials (repeatable)',
        repeatable,
      ),
    );
  withTrialFlags(command).action(checkClient);
}

async function checkClient(command: string[], flags: TrialFlags & { scenario?: string[] }): Promise<void> {
  const { laterTrials } = await import('../check/trials/list.ts');
  const { check } = await import('../check/check.ts');
  const { checkJson } = await import('../report/check-json.ts');
  const { checkText } = await import('../report/check-text.ts');
  const { trialSession } = await import('./trial-session.ts');
  const trials = laterTrials(flags.scenario);
  await trialSession(command, flags, {
    name: 'check',
    run: (options, progress) => check(trials, options, progress),
    text: checkText,
    json: checkJson,
  });
}
