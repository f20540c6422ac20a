import type { Command, Option } from 'commander';
import { InputError } from '../base/input/input-error.ts';
import { ownCommand } from '../base/input/own-command.ts';
import { quoted } from '../base/input/printable.ts';
import { parseDuration } from '../base/time/duration.ts';
import { flag, notEmpty, portFlag, repeatable, wholeNumber } from './flags.ts';
import { allowFlag, type LeniencyFlags } from './report.ts';
import { type ReportFileFlags, reportFileFlags } from './report-files.ts';
import { type SimulatorFlags, simulatorFlags } from './simulator-flags.ts';

const MAX_JOBS = 64;
const MAX_RERUNS = 100;

export interface TrialFlags extends LeniencyFlags, SimulatorFlags, ReportFileFlags {
  config?: string;
  suite?: string[];
  service?: string;
  ready?: string;
  idle: string;
  pending?: string;
  recover?: string;
  assert?: string[];
  after?: string;
  /** False for `--no-results`. */
  results?: string | false;
  expectUnits?: number;
  reruns: number;
  before?: string;
  env?: string[];
  cwd?: string;
  timeLimit?: string;
  jobs: number;
  maxAttempts: number;
  host: string;
  json?: boolean;
  includeOutput?: boolean;
  reach?: string[];
  verbose?: boolean;
}

/** The flags that take a shell line. */
export const LINE_FLAGS = ['service', 'ready', 'before', 'after', 'pending', 'recover', 'results', 'assert'] as const;

export const CLIENT_GROUP = 'Your client:';
export const JUDGING_GROUP = 'Judging it:';
export const SIMULATOR_GROUP = 'The simulator:';

/** Gives `check` or `fuzz` the user's command, the options that they share, and its own. */
export function withTrialFlags(command: Command, own: Option[] = []): Command {
  const group = (heading: string, options: Option[]): void => {
    for (const option of options) command.addOption(option.helpGroup(heading));
  };
  const [html, markdown] = reportFileFlags();
  group('To begin with:', [
    flag(
      '--suite <name>',
      `basic, recovery, network, crash, store or all (repeatable; default: ${command.name() === 'check' ? 'all' : 'basic'})`,
      repeatable,
    ),
    flag('--results <line>', 'a shell line that prints what the client stored, as JSON or a table', notEmpty),
    command.createOption('--no-results', 'the client stores nothing, so there are no rows to look at'),
    html,
    flag('--jobs <number>', 'how many trials to run at once', wholeNumber(1, MAX_JOBS)).default(1),
    flag('--config <file>', 'any of these options, "command" and "services", in YAML or JSON', notEmpty),
  ]);
  group('What to try:', own);
  group(CLIENT_GROUP, [
    flag('--service <line>', 'a shell line that starts a long-running process for each trial', notEmpty),
    flag('--ready <line>', 'a shell line that exits 0 once the service is ready', notEmpty),
    flag('--idle <duration>', 'a service with no attempt for this long is done', someTime).default('2s'),
    flag('--pending <line>', 'a shell line that prints how many jobs are queued, leased or scheduled', notEmpty),
    flag('--recover <line>', 'a shell line that expires leases and redrives dead letters', notEmpty),
    flag(
      '--reruns <number>',
      'how often to run a failing command again, as a queue would',
      wholeNumber(0, MAX_RERUNS),
    ).default(0),
    flag(
      '--before <line>',
      "a shell line that resets the client's state before each trial; implies --jobs 1 unless --env uses {slot}",
      notEmpty,
    ),
    flag('--after <line>', 'a shell line that cleans up after each trial, however it ended', notEmpty),
    flag(
      '--env <NAME=VALUE>',
      'a variable, in which {url}, {key}, {dir}, {port}, {replica}, {run} and {slot} are filled in (repeatable)',
      variable,
    ),
    flag('--reach <host[:port]>', 'let the client call this host too, or any (repeatable)', repeatable),
    flag('--cwd <folder>', 'where the command and the lines run', notEmpty),
  ]);
  group(JUDGING_GROUP, [
    flag('--assert <line>', 'a shell line that exits 0 if an invariant of your own holds (repeatable)', repeatable),
    flag('--expect-units <number>', 'what happy-path must bill', wholeNumber(1)),
    flag(
      '--time-limit <duration>',
      'for the work, counted again after each fault (default: the time of happy-path + 45s)',
      someTime,
    ),
    flag('--max-attempts <number>', 'the most allowed for one operation', wholeNumber(1)).default(15),
    command.createOption('--strict', 'fail on warnings too'),
    allowFlag('waive a mistake, or with MISTAKE@TRIAL in one trial only (repeatable)'),
  ]);
  group(SIMULATOR_GROUP, [portFlag('for a client whose URL is fixed; implies --jobs 1'), ...simulatorFlags()]);
  group('Reports:', [
    command.createOption('--json', 'print JSON'),
    markdown,
    flag('--junit <file>', 'also write JUnit XML', notEmpty),
    command.createOption('--include-output', 'put what the client printed in those reports, secrets and all'),
    command.createOption('--verbose', "show each trial's attempts and output, and each finding's ids and rule"),
  ]);
  return command
    .usage('[options] -- <command...>')
    .argument('[command...]', 'your client, run without a shell')
    .passThroughOptions()
    .showHelpAfterError(
      `Put your client last, as in: ${ownCommand([command.name()])} -- python sync.py. --help lists the options.`,
    )
    .addHelpText(
      'after',
      '\nThe command gets NORYO_BASE_URL, NORYO_API_KEY and an empty NORYO_SIM_STATE_DIR.\nIt should do its real work, and exit 0 if it got its results.',
    );
}

function someTime(written: string): string {
  if (parseDuration(written) === 0) throw new InputError('no command runs in no time. Give a limit such as 20s.');
  return written;
}

function variable(written: string, previous: string[] = []): string[] {
  if (!/^[^\s=\0]+=[^\0]*$/.test(written)) {
    throw new InputError(`${quoted(written)} is not NAME=VALUE. Write it like API_URL={url}.`);
  }
  return [...previous, written];
}
