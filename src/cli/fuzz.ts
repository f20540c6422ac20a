import type { Command } from 'commander';
import { randomSeed } from '../chance/draw.ts';
import { withoutDefaults } from '../faults/rule.ts';
import { flag, notEmpty, wholeNumber } from './flags.ts';
import { outputFile } from './output-file.ts';
import { type TrialFlags, withTrialFlags } from './trial-command.ts';

export function addFuzz(program: Command): void {
  const command = program
    .command('fuzz')
    .description('search for a run of faults that breaks a client')
    .addOption(flag('--runs <number>', 'how many random scripts to try', wholeNumber(1)).default(50))
    .addOption(flag('--out <file>', 'where to save a failing script (default: fuzz-<seed>.yaml)', notEmpty));
  withTrialFlags(command).action(fuzzClient);
}

async function fuzzClient(command: string[], flags: TrialFlags & { runs: number; out?: string }): Promise<void> {
  const { fuzz } = await import('../check/fuzz.ts');
  const { checkJson } = await import('../report/check-json.ts');
  const { fuzzText } = await import('../report/check-text.ts');
  const { scriptFile } = await import('../report/script-file.ts');
  const { trialSession } = await import('./trial-session.ts');
  const { runs, seed = randomSeed() } = flags;
  const file = flags.out ?? `fuzz-${seed}.yaml`;
  // `--scenario` would take a bare name, such as `hang`, for the bundled scenario.
  const out = /[./\\]/.test(file) ? file : `./${file}`;
  const save = outputFile('--out', out);

  await trialSession(command, flags, {
    name: 'fuzz',
    aside: `seed ${seed}`,
    async run(options, progress) {
      const outcome = await fuzz({ ...options, seed, runs, out }, progress);
      if (outcome.script) save(scriptFile(out, outcome.script, seed));
      return outcome;
    },
    text: fuzzText,
    json: (outcome, rerun) => ({
      ...checkJson(outcome, rerun),
      seed,
      runs: outcome.runs,
      budget: outcome.budget,
      script: outcome.script?.map(withoutDefaults) ?? null,
      savedAs: outcome.script && out,
    }),
  });
}
