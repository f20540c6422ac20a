import chalk, { chalkStderr } from 'chalk';
import { Command, CommanderError } from 'commander';
import { InputError } from '../base/input/input-error.ts';
import { ownCommand } from '../base/input/own-command.ts';
import { packageVersion } from '../package-root.ts';
import { addCheck } from './check.ts';
import { addAdvance, addDisarm, addInject, addRelease, addReset, addSave, addStatus } from './control.ts';
import { addFuzz } from './fuzz.ts';
import { EXIT, printError, survivePrintErrors } from './output.ts';
import { addList, addOpenapi, addWire } from './print.ts';
import { addReport } from './report.ts';
import { respell } from './respell.ts';
import { addRun } from './run.ts';
import { addServe } from './serve.ts';
import { addTail } from './tail.ts';
import { addWorkshop } from './workshop.ts';

// A command imports what it needs when it runs, so that no command pays for another's libraries.
const LOCAL = [addServe, addList, addRun, addCheck, addFuzz, addWorkshop];
const REMOTE = [addStatus, addTail, addInject, addDisarm, addRelease, addAdvance, addReport, addSave, addReset];

const EXAMPLES = {
  'Learn how a retry can be billed twice, in short lessons': 'workshop',
  'Watch a call get billed and still answer 500': 'run settled-500',
  'Serve on port 4820, and fail the first call in that way': 'serve --fault settled-500',
  'Test your own client, which must call the URL in NORYO_BASE_URL': 'check --suite basic -- node client.mjs',
  'Test it against crashes too, with a line that prints its rows': 'check --results ./rows.sh -- node client.mjs',
};

function helpFooter(): string {
  const examples = Object.entries(EXAMPLES).map(([about, args]) => `  # ${about}\n  ${ownCommand(args.split(' '))}`);
  return `
Examples:
${examples.join('\n\n')}

With no command it serves.
Exit codes: 0 pass, 1 fail, 2 bad usage or input, 3 inconclusive.`;
}

export async function main(args: string[]): Promise<void> {
  // chalk does not read this one.
  if (process.env.NO_COLOR) chalk.level = chalkStderr.level = 0;
  const program = new Command('noryo-sim')
    .description("An unofficial simulator of Noryo's Merchant API that fails as told.")
    .version(packageVersion())
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText('after', helpFooter);
  for (const addCommand of [...LOCAL, ...REMOTE, addWire, addOpenapi]) addCommand(program);

  survivePrintErrors();
  try {
    const words = respell(program, args);
    if (['check', 'fuzz', 'report'].includes(words[0] ?? ''))
      await (await import('./old-reports.ts')).voidOldReports(words);
    await program.parseAsync(words, { from: 'user' });
  } catch (error) {
    if (error instanceof InputError) printError(error.message);
    else if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.pass : EXIT.badInput;
  }
}
