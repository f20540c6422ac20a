import { constants } from 'node:os';
import chalk from 'chalk';
import type { CheckOptions, CheckResult } from '../check/check.ts';
import { sourceOf } from '../check/trials/list.ts';
import { commandProgram, shellProgram } from '../client/process-program.ts';
import { InputError } from '../input/input-error.ts';
import { ownCommand } from '../input/own-command.ts';
import { shellLine } from '../input/shell-line.ts';
import { checkJunit } from '../report/check-junit.ts';
import { checkProgress, type Progress, SILENCE } from '../report/check-progress.ts';
import type { Rerun } from '../report/check-text.ts';
import { parseDuration } from '../time/duration.ts';
import { EXIT } from './exit-codes.ts';
import { printJson, readSettingsFlag } from './flags.ts';
import { exitSoon } from './output.ts';
import { outputFile } from './output-file.ts';
import { readLeniency } from './report.ts';
import { DEFAULT_MAX_ATTEMPTS, type TrialFlags } from './trial-command.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Session<Result extends CheckResult> {
  name: 'check' | 'fuzz';
  /** Shown beside the command. */
  aside?: string;
  run(options: CheckOptions, progress: Progress): Promise<Result>;
  text(result: Result, rerun: Rerun): string;
  json(result: Result, rerun: Rerun): object;
}

/** What `check` and `fuzz` do alike: read the flags, show progress, stop at Ctrl-C, and report. */
export async function trialSession<Result extends CheckResult>(
  command: string[],
  flags: TrialFlags,
  session: Session<Result>,
): Promise<void> {
  const interrupter = new AbortController();
  const options = { ...(await readOptions(command, flags)), signal: interrupter.signal };
  const writeJunit = flags.junit === undefined ? undefined : outputFile('--junit', flags.junit);
  const title = [
    chalk.bold(`noryo-sim ${session.name}`),
    shellLine(command),
    session.aside && chalk.dim(session.aside),
  ];
  const progress = flags.json ? SILENCE : checkProgress(title.filter(Boolean).join('  '), flags.verbose);

  // The command has a process group of its own, so the terminal's signals reach only us.
  const interrupt = (signal: (typeof SIGNALS)[number]): void => {
    if (interrupter.signal.aborted) process.exit();
    process.exitCode = 128 + constants.signals[signal];
    interrupter.abort();
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  let result: Result;
  try {
    result = await session.run(options, progress).finally(() => progress.close());
  } catch (error) {
    if (!interrupter.signal.aborted) throw error;
    exitSoon();
    return console.error('Interrupted.');
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }

  const rerun = rerunner(command, flags, session.name);
  if (flags.json) printJson(session.json(result, rerun));
  else console.log(session.text(result, rerun));
  writeJunit?.(checkJunit(`noryo-sim ${session.name}`, result, rerun));
  process.exitCode = EXIT[result.verdict];
}

async function readOptions(command: string[], flags: TrialFlags): Promise<Omit<CheckOptions, 'signal'>> {
  const { before, maxAttempts, host, port, seed, timeLimit } = flags;
  if (command[0]?.trim() === '')
    throw new InputError('the command is empty. Put it after --, as in: -- python sync.py');
  const sharing = before === undefined ? (port ? '--port' : null) : '--before';
  if (sharing && flags.jobs > 1) console.error(`note: with ${sharing}, trials run one at a time.`);
  return {
    client: commandProgram(command),
    before: before === undefined ? undefined : shellProgram(before),
    maxAttempts,
    host,
    port,
    seed,
    jobs: sharing ? 1 : flags.jobs,
    timeLimitMs: timeLimit === undefined ? undefined : parseDuration(timeLimit),
    settings: await readSettingsFlag(flags.settings),
    ...(await readLeniency(flags)),
  };
}

/** Repeats the flags that bear on a trial's verdict. */
function rerunner(command: string[], flags: TrialFlags, name: Session<CheckResult>['name']): Rerun {
  const given = (flag: string, value: unknown, usual?: unknown): string[] =>
    value === undefined || value === usual ? [] : [flag, String(value)];
  const shared = [
    ...given('--time-limit', flags.timeLimit),
    ...given('--before', flags.before),
    ...given('--max-attempts', flags.maxAttempts, DEFAULT_MAX_ATTEMPTS),
    ...given('--host', flags.host, '127.0.0.1'),
    ...given('--port', flags.port),
    ...given('--settings', flags.settings),
    ...(flags.strict ? ['--strict'] : []),
    ...(flags.allow ?? []).flatMap((mistake) => ['--allow', mistake]),
  ];
  return ({ trial, seed, verdict }) => {
    const isScript = name === 'fuzz' && trial.scenario !== undefined;
    // Only a script that fails is saved.
    if (isScript && verdict !== 'fail') return null;
    const chance = !trial.scenario || isScript ? [] : given('--seed', seed, trial.scenario.seed);
    return ownCommand(['check', '--scenario', sourceOf(trial), ...chance, ...shared, '--', ...command]);
  };
}
