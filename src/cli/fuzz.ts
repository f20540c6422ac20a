import type { Command } from 'commander';
import { randomSeed } from '../base/chance/draw.ts';
import { InputError } from '../base/input/input-error.ts';
import { withoutDefaults } from '../simulator/faults/rule.ts';
import { flag, notEmpty, wholeNumber } from './flags.ts';
import { outputFile } from './output-file.ts';
import { type TrialFlags, withTrialFlags } from './trial-command.ts';

const DEFAULT_DEPTH = 2;
const DESCRIPTION = 'The faults that broke a client under noryo-sim fuzz.';

interface FuzzFlags extends TrialFlags {
  runs?: number;
  exhaustive?: boolean;
  depth?: number;
  out?: string;
}

export function addFuzz(program: Command): void {
  const command = program.command('fuzz').description('search for a run of faults that breaks a client');
  withTrialFlags(command, [
    flag('--runs <number>', 'how many random sequences to try (default: 50)', wholeNumber(1)),
    command.createOption('--exhaustive', 'try every sequence of faults instead, shortest first'),
    flag('--depth <number>', `the most faults in such a sequence (default: ${DEFAULT_DEPTH})`, wholeNumber(1, 12)),
    flag('--out <file>', 'where to save a failing sequence (default: fuzz-<seed>.yaml)', notEmpty),
  ]).action(() => fuzzClient(command));
}

async function fuzzClient(cli: Command): Promise<void> {
  const { fuzz } = await import('../check/fuzz/fuzz.ts');
  const { readInvocation } = await import('./trial-options.ts');
  const { fuzzSummary, searchOf } = await import('../report/fuzz-text.ts');
  const { scenarioFile } = await import('../report/scenario-file.ts');
  const { trialSession } = await import('./trial-session.ts');
  const invocation = await readInvocation<FuzzFlags>(cli);
  const { flags, suites } = invocation;
  const { runs, exhaustive, seed = randomSeed() } = flags;
  if (!exhaustive && cli.getOptionValueSource('depth') === 'cli')
    throw new InputError('--depth is for --exhaustive. Add that.');
  if (suites.length > 0 && suites.every((suite) => suite === 'crash' || suite === 'store'))
    throw new InputError(`--suite ${suites[0]} tries every kind of write already. Run it with check.`);
  const depth = exhaustive ? (flags.depth ?? DEFAULT_DEPTH) : undefined;
  const file = flags.out ?? `fuzz-${seed}.yaml`;
  // `--scenario` would take a bare name, such as `hang`, for the bundled scenario.
  const out = /[./\\]/.test(file) ? file : `./${file}`;
  const save = outputFile('--out', out);

  await trialSession(invocation, {
    aside: exhaustive ? `exhaustive, depth ${depth}` : `seed ${seed}`,
    async run(options, progress) {
      const outcome = await fuzz({ ...options, seed, runs, depth, suites, out }, progress);
      const faults = outcome.script?.map(withoutDefaults);
      const found = faults && scenarioFile({ description: DESCRIPTION, seed, faults }, out);
      if (found && !save(found)) {
        console.error(`Save this yourself, and give it to check as --scenario:\n${found}`);
        delete outcome.results.at(-1)?.trial.source;
      }
      return outcome;
    },
    search(outcome) {
      const { runs, budget, explored, script, faults, results } = outcome;
      const search = searchOf(outcome);
      const found = {
        script: script?.map(withoutDefaults) ?? null,
        savedAs: script && (results.at(-1)?.trial.source ?? null),
      };
      const json = { seed, runs, budget, explored, ...found, faults, tried: search?.sequences ?? [] };
      return { summary: fuzzSummary(outcome), search, json };
    },
  });
}
