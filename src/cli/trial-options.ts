import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { blaming, InputError } from '../base/input/input-error.ts';
import { commaSeparated } from '../base/input/names.ts';
import { printable } from '../base/input/printable.ts';
import { shellLine } from '../base/input/shell-line.ts';
import { parseDuration } from '../base/time/duration.ts';
import type { CheckOptions } from '../check/check.ts';
import { Reach } from '../check/guard/reach.ts';
import type { SuiteName } from '../check/trials/list.ts';
import { suitesNamed } from '../check/trials/select.ts';
import { readWaivers } from '../check/waivers.ts';
import { startReaper, temporaryFolder } from '../check/worker/leftovers.ts';
import { commandProgram, shellProgram } from '../check/worker/process-program.ts';
import type { Program } from '../check/worker/program.ts';
import type { Credentials } from '../server/http/tls/credentials.ts';
import { exitOnSignals } from './signals.ts';
import { readSimulatorFlags } from './simulator-flags.ts';
import { LINE_FLAGS, type TrialFlags } from './trial-command.ts';
import { applyConfig } from './trial-config.ts';

/** What `check` or `fuzz` was asked, with its `--config` file taken in. */
export interface Invocation<Flags extends TrialFlags = TrialFlags> {
  cli: Command;
  flags: Flags;
  suites: SuiteName[];
  /** The client, for a title. */
  clientText: string;
  reach: Reach;
  options: Omit<CheckOptions, 'signal'>;
}

export async function readInvocation<Flags extends TrialFlags>(cli: Command): Promise<Invocation<Flags>> {
  const { config } = cli.opts<Flags>();
  const configured = config === undefined ? {} : applyConfig(cli, config);
  const flags = cli.opts<Flags & Partial<Record<'configEnv' | 'scenario' | 'configScenario', string[]>>>();
  const { before, after, pending, recover, service, ready, results, cwd, host, timeLimit } = flags;
  const command = cli.args.length > 0 ? cli.args : configured.command;
  const services = service === undefined ? (configured.services ?? []) : [{ name: undefined, run: service, ready }];
  if (command === undefined && services.length === 0) cli.error("error: missing required argument 'command'");
  if (command !== undefined && (typeof command === 'string' ? command : (command[0] ?? '')).trim() === '') {
    throw new InputError('the command is empty. Put it after --, as in: -- python sync.py');
  }
  if (service === undefined && ready !== undefined) throw new InputError('--ready asks a service. Add --service.');
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`--cwd: there is no folder ${printable(cwd)}. Check the path.`);
  }
  const variables = [...(flags.configEnv ?? []), ...(flags.env ?? [])].map((pair) => pair.split(/=(.*)/s, 2));
  const env: Record<string, string> = Object.fromEntries(variables);
  const sharing = whyOneAtATime(flags, env);
  if (sharing && flags.jobs > 1) console.error(`note: ${sharing}`);
  const lines = [
    ...LINE_FLAGS.flatMap((name) => flags[name] || []),
    ...services.flatMap(({ run, ready }) => [run, ready ?? '']),
  ];
  if (lines.some(usesSlot)) {
    console.error('note: {slot} is filled in only in --env values. In a shell line, write $NORYO_SIM_SLOT.');
  }

  const line = (text?: string | false | null): Program | undefined => (text ? shellProgram(text, cwd) : undefined);
  exitOnSignals();
  startReaper();
  const simulator = await readSimulatorFlags(flags);
  const options = {
    ...simulator,
    command: Array.isArray(command) ? commandProgram(command, cwd) : line(command),
    services: services.map(({ name, run, ready }) => ({ name, program: shellProgram(run, cwd), ready: line(ready) })),
    pending: line(pending),
    recover: line(recover),
    assertions: flags.assert?.map((text) => shellProgram(text, cwd)),
    after: line(after),
    results: line(results),
    storesNothing: results === false,
    before: line(before),
    env: { ...env, ...(await trusting(simulator.https, env)) },
    idleMs: parseDuration(flags.idle),
    timeLimitMs: timeLimit === undefined ? undefined : parseDuration(timeLimit),
    expectedUnits: flags.expectUnits,
    jobs: sharing ? 1 : flags.jobs,
    reruns: flags.reruns,
    maxAttempts: flags.maxAttempts,
    wire: simulator.wire ?? configured.wire,
    strict: flags.strict,
    ...readWaivers(flags.allow, [...(flags.scenario ?? []), ...(flags.configScenario ?? [])]),
  };
  const commandText = Array.isArray(command) ? shellLine(command) : printable(command ?? '');
  const clientText =
    printable(services.map(({ name, run }) => (services.length > 1 ? name : run)).join(', ')) || commandText;
  return {
    cli,
    flags,
    options,
    clientText,
    reach: blaming('--reach', () => new Reach(commaSeparated(flags.reach), env, host)),
    suites: blaming('--suite', () => suitesNamed(commaSeparated(flags.suite))),
  };
}

function whyOneAtATime({ port, before }: TrialFlags, env: Record<string, string>): string | null {
  if (port) return 'with --port, trials run one at a time.';
  if (before === undefined || Object.values(env).some(usesSlot)) return null;
  return 'with --before, trials run one at a time. To run several, give each its own state with {slot} in an --env value.';
}

function usesSlot(text = ''): boolean {
  return /\{slot\}/i.test(text);
}

/** The variables that make a client trust our authority, whose files last until we exit. */
async function trusting(
  https: Credentials | undefined,
  userEnv: Record<string, string>,
): Promise<Record<string, string>> {
  if (!https?.ca) return {};
  const { trustEnv } = await import('../check/trust-env.ts');
  return trustEnv(https.ca, temporaryFolder().path, { ...process.env, ...userEnv });
}
