import chalk, { chalkStderr } from 'chalk';
import { Command, CommanderError } from 'commander';
import { InputError } from '../input/input-error.ts';
import { packageVersion } from '../package-root.ts';
import { addAdvance } from './advance.ts';
import { addCheck } from './check.ts';
import { EXIT } from './exit-codes.ts';
import { addFuzz } from './fuzz.ts';
import { addInject } from './inject.ts';
import { addList } from './list.ts';
import { addOpenapi } from './openapi.ts';
import { printError, survivePrintErrors } from './output.ts';
import { addReport } from './report.ts';
import { addReset } from './reset.ts';
import { respell } from './respell.ts';
import { addRun } from './run.ts';
import { addServe } from './serve.ts';
import { addWorkshop } from './workshop.ts';

// A command imports what it needs when it runs, so that no command pays for another's libraries.
const COMMANDS = [
  addServe,
  addList,
  addRun,
  addCheck,
  addFuzz,
  addWorkshop,
  addInject,
  addAdvance,
  addReport,
  addReset,
  addOpenapi,
];

export async function main(args: string[]): Promise<void> {
  // chalk does not read this one.
  if (process.env.NO_COLOR) chalk.level = chalkStderr.level = 0;
  const program = new Command('noryo-sim')
    .description("An unofficial simulator of Noryo's Merchant API that fails as told.")
    .version(packageVersion())
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText(
      'after',
      '\nWith no command it serves. Exit codes: 0 pass, 1 fail, 2 bad usage or input, 3 inconclusive.',
    );
  for (const addCommand of COMMANDS) addCommand(program);

  survivePrintErrors();
  try {
    await program.parseAsync(respell(program, args), { from: 'user' });
  } catch (error) {
    if (error instanceof InputError) printError(error.message);
    else if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.pass : EXIT.badInput;
  }
}
