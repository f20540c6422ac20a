import { constants } from 'node:os';
import chalk from 'chalk';
import type { CheckOptions, CheckResult } from '../check/check.ts';
import { printable } from '../input/printable.ts';
import { checkJunit } from '../report/check-junit.ts';
import { checkProgress, type Progress, SILENCE } from '../report/check-progress.ts';
import type { Rerun } from '../report/check-text.ts';
import { underLabel } from '../report/finding-text.ts';
import { recordOfCheck } from '../report/run-record.ts';
import { EXIT } from './exit-codes.ts';
import { printJson } from './flags.ts';
import { exitSoon, printError } from './output.ts';
import { outputFile } from './output-file.ts';
import { reportFiles } from './report-files.ts';
import { rerunner } from './rerun-line.ts';
import type { Invocation } from './trial-options.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

interface Session<Result extends CheckResult> {
  /** Shown beside the command. */
  aside?: string;
  /** Those that are to be listed, as far as they are known. */
  trialNames?: string[];
  run(options: CheckOptions, progress: Progress): Promise<Result>;
  summary(result: Result): string;
  text(result: Result, rerun: Rerun, isVerbose?: boolean): string;
  json(result: Result, rerun: Rerun): object;
}

/** What `check` and `fuzz` do alike: show progress, stop at Ctrl-C, and report what they have by then. */
export async function trialSession<Result extends CheckResult>(
  invocation: Invocation,
  session: Session<Result>,
): Promise<void> {
  const { cli, flags, options, clientText } = invocation;
  const name = `noryo-sim ${cli.name()}`;
  const writeJunit = flags.junit === undefined ? undefined : outputFile('--junit', flags.junit);
  const writeFiles = await reportFiles(flags, options.env);
  const title = [chalk.bold(name), clientText, session.aside && chalk.dim(session.aside)];
  const progress = flags.json
    ? SILENCE
    : checkProgress(title.filter(Boolean).join('  '), session.trialNames ?? [], flags.verbose);

  // The command has a process group of its own, so the terminal's signals reach only us.
  const interrupter = new AbortController();
  const interrupt = (signal: (typeof SIGNALS)[number]): void => {
    if (interrupter.signal.aborted) process.exit();
    process.exitCode = 128 + constants.signals[signal];
    interrupter.abort();
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const result = await session.run({ ...options, signal: interrupter.signal }, progress).finally(() => {
    progress.close();
    for (const signal of SIGNALS) process.off(signal, interrupt);
  });

  if (result.error && result.results.length === 0 && !interrupter.signal.aborted) throw result.error;
  const rerun = rerunner(invocation);
  try {
    writeJunit?.(checkJunit(name, result, rerun));
    writeFiles?.(recordOfCheck(result, { title: name, subject: clientText, summary: session.summary(result) }, rerun));
  } finally {
    // A file that cannot be written must not cost the run its verdict.
    if (flags.json) printJson(session.json(result, rerun));
    else if (result.results.length > 0) console.log(session.text(result, rerun, flags.verbose));
  }
  if (flags.html && !flags.json) console.log(underLabel('page', [printable(flags.html)]).join(''));
  if (result.error) printError(result.error.message);
  if (interrupter.signal.aborted && !result.isComplete) {
    console.error('Interrupted.');
    exitSoon();
  } else process.exitCode = result.error ? EXIT.badInput : EXIT[result.verdict];
}
