import type { Command } from 'commander';
import { InputError } from '../input/input-error.ts';
import { ownCommand } from '../input/own-command.ts';
import { parseDuration } from '../time/duration.ts';
import { flag, hostFlag, notEmpty, portFlag, seedFlag, settingsFlag, wholeNumber } from './flags.ts';
import { allowFlag, type LeniencyFlags } from './report.ts';

export const DEFAULT_MAX_ATTEMPTS = 15;
const MAX_JOBS = 64;

export interface TrialFlags extends LeniencyFlags {
  timeLimit?: string;
  before?: string;
  jobs: number;
  maxAttempts: number;
  host: string;
  port?: number;
  seed?: number;
  settings?: string;
  json?: boolean;
  junit?: string;
  verbose?: boolean;
}

/** Gives `check` or `fuzz` the user's command, and the options that they share. */
export function withTrialFlags(command: Command): Command {
  return command
    .usage('[options] -- <command...>')
    .argument('<command...>', 'your client, run without a shell')
    .passThroughOptions()
    .showHelpAfterError(
      `Put your client last, as in: ${ownCommand([command.name()])} -- python sync.py. --help lists the options.`,
    )
    .addOption(
      flag('--time-limit <duration>', 'for each run of the command (default: the time of happy-path + 45s)', timeLimit),
    )
    .addOption(
      flag('--before <line>', "a shell line that resets the client's state before each trial; one job", notEmpty),
    )
    .addOption(flag('--jobs <number>', 'how many trials to run at once', wholeNumber(1, MAX_JOBS)).default(1))
    .addOption(
      flag('--max-attempts <number>', 'the most allowed for one operation', wholeNumber(1)).default(
        DEFAULT_MAX_ATTEMPTS,
      ),
    )
    .addOption(hostFlag())
    .addOption(portFlag('for a client whose URL is fixed; one job'))
    .addOption(seedFlag())
    .addOption(settingsFlag())
    .option('--strict', 'fail on warnings too')
    .addOption(allowFlag())
    .option('--json', 'print JSON')
    .addOption(flag('--junit <file>', 'also write JUnit XML', notEmpty))
    .option('--verbose', "show each trial's attempts, and the command's output")
    .addHelpText(
      'after',
      '\nThe command gets NORYO_BASE_URL and NORYO_API_KEY. It should do its real work,\nand exit 0 if it got its results.',
    );
}

function timeLimit(written: string): string {
  if (parseDuration(written) === 0) throw new InputError('no command runs in no time. Give a limit such as 20s.');
  return written;
}
