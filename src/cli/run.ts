import chalk from 'chalk';
import type { Command } from 'commander';
import { counted } from '../base/common/phrases.ts';
import { InputError } from '../base/input/input-error.ts';
import { printable } from '../base/input/printable.ts';
import { seedFlag } from './flags.ts';
import { EXIT } from './output.ts';

export function addRun(program: Command): void {
  program
    .command('run')
    .description("play scenarios' steps, and check what they expect")
    .argument('[scenario...]', 'bundled names or files (default: all that are bundled)')
    .addOption(seedFlag())
    .action(run);
}

async function run(namesOrFiles: string[], { seed }: { seed?: number }): Promise<void> {
  const { bundledScenarios, loadScenario } = await import('../simulator/scenario/load-scenario.ts');
  const { playSteps } = await import('../workshop/play-steps.ts');
  const { stepPrinter } = await import('../report/steps-text.ts');

  const scenarios = namesOrFiles.length > 0 ? namesOrFiles.map(loadScenario) : bundledScenarios();
  const stepless = scenarios.find(({ steps }) => !steps?.length);
  if (stepless) {
    throw new InputError(
      `${stepless.locate(['steps'])}: there are no steps to play. Add some, or serve its faults with --scenario.`,
    );
  }

  const failed: string[] = [];
  let unfired = 0;
  for (const scenario of scenarios) {
    const printer = stepPrinter(scenario, () => {
      unfired += 1;
    });
    if (!(await playSteps(scenario, printer, seed))) failed.push(printable(scenario.name));
    console.log();
  }
  if (unfired > 0) console.log(chalk.yellow(`warning: ${counted(unfired, 'rule')} never fired`));
  const tally = `${scenarios.length - failed.length} passed, ${failed.length} failed`;
  console.log(failed.length > 0 ? chalk.red(`${tally}: ${failed.join(', ')}`) : chalk.green(tally));
  process.exitCode = failed.length > 0 ? EXIT.fail : EXIT.pass;
}
