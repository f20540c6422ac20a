import chalk from 'chalk';
import type { CheckOptions, CheckResult } from '../check/check.ts';
import { printable } from '../input/printable.ts';
import { checkJunit } from '../report/check-junit.ts';
import { checkProgress, type ProgressPrinter, SILENCE } from '../report/check-progress.ts';
import type { Rerun } from '../report/check-text.ts';
import { underLabel } from '../report/finding-text.ts';
import { recordOfCheck, type Search } from '../report/run-record.ts';
import { EXIT } from './exit-codes.ts';
import { printJson } from './flags.ts';
import { exitSoon, printError } from './output.ts';
import { outputFile } from './output-file.ts';
import { reportFiles } from './report-files.ts';
import { rerunner, safeRerunner } from './rerun-line.ts';
import { exitOnSignals, onSignals } from './signals.ts';
import type { Invocation } from './trial-options.ts';

interface TrialCommand<Result extends CheckResult> {
  /** Shown beside the command. */
  aside?: string;
  /** Those that are to be listed, as far as they are known. */
  trialNames?: string[];
  run(options: CheckOptions, progress: ProgressPrinter): Promise<Result>;
  summary(result: Result): string;
  search?(result: Result): Search | null;
  text(result: Result, rerun: Rerun, isVerbose?: boolean): string;
  json(result: Result, rerun: Rerun): object;
}

/** What `check` and `fuzz` do alike: show progress, stop at Ctrl-C, and report what they have by then. */
export async function trialSession<Result extends CheckResult>(
  invocation: Invocation,
  session: TrialCommand<Result>,
): Promise<void> {
  const { cli, flags, options, clientText } = invocation;
  const name = `noryo-sim ${cli.name()}`;
  const writeJunit = flags.junit === undefined ? undefined : outputFile('--junit', flags.junit);
  const writeFiles = await reportFiles(flags, invocation.inputs);
  const title = [chalk.bold(name), clientText, session.aside && chalk.dim(session.aside)];
  const progress = flags.json
    ? SILENCE
    : checkProgress(title.filter(Boolean).join('  '), session.trialNames ?? [], options.jobs, flags.verbose);

  // The command has a process group of its own, so the terminal's signals reach only us.
  const interrupter = new AbortController();
  onSignals((exitCode) => {
    if (interrupter.signal.aborted) process.exit();
    process.exitCode = exitCode;
    interrupter.abort();
  });
  const result = await session.run({ ...options, signal: interrupter.signal }, progress).finally(() => {
    progress.close();
    exitOnSignals();
  });

  if (result.error && result.results.length === 0 && !interrupter.signal.aborted) throw result.error;
  const rerun = rerunner(invocation);
  const search = session.search?.(result) ?? null;
  const heading = { title: name, subject: invocation.safeClientText, summary: session.summary(result), search };
  writeJunit?.(checkJunit(name, result, rerun, search));
  const written = writeFiles?.(recordOfCheck(result, heading, safeRerunner(invocation)));
  if (flags.json) printJson(session.json(result, rerun));
  else if (result.results.length > 0) console.log(session.text(result, rerun, flags.verbose));
  if (written?.hasPage && !flags.json) console.log(underLabel('page', [printable(flags.html ?? '')]).join(''));
  if (result.error) printError(result.error.message);
  if (interrupter.signal.aborted && !result.isComplete) {
    console.error('Interrupted.');
    exitSoon();
  } else process.exitCode = result.error ? EXIT.badInput : EXIT[result.verdict];
}
