import chalk from 'chalk';
import { printable } from '../base/input/printable.ts';
import type { CheckOptions, CheckResult } from '../check/check.ts';
import { Guard } from '../check/guard/guard.ts';
import { checkJson } from '../report/check-json.ts';
import { checkProgress, type ProgressPrinter, SILENCE } from '../report/check-progress.ts';
import { checkText, firstMistakeText } from '../report/check-text.ts';
import { underLabel } from '../report/finding-text.ts';
import { type RunRecord, recordOfCheck } from '../report/run.ts';
import { type RunReport, reportFor } from '../report/run-report.ts';
import { EXIT, exitSoon, printError, printJson } from './output.ts';
import { reportFiles } from './report-files.ts';
import { rerunner } from './rerun.ts';
import { exitOnSignals, onSignals } from './signals.ts';
import type { Invocation } from './trial-options.ts';

interface TrialCommand<Result extends CheckResult> {
  /** Shown beside the command. */
  aside?: string;
  /** Those that are to be listed, as far as they are known. */
  trialNames?: string[];
  /** Shows one mistake and no table, to fit a screen. */
  bail?: boolean;
  run(options: CheckOptions, progress: ProgressPrinter): Promise<Result>;
  /** What a search reports besides. */
  search?(result: Result): Pick<RunRecord, 'summary' | 'search'> & { json: object };
}

/** What `check` and `fuzz` do alike: show progress, stop at Ctrl-C, and report what they have by then. */
export async function trialSession<Result extends CheckResult>(
  invocation: Invocation,
  session: TrialCommand<Result>,
): Promise<void> {
  const { cli, flags, options, clientText } = invocation;
  const name = `noryo-sim ${cli.name()}`;
  const writeFiles = await reportFiles(flags);
  const guard = await Guard.open(invocation.reach);
  const title = [chalk.bold(name), clientText, session.aside && chalk.dim(session.aside)];
  const progress = flags.json
    ? SILENCE
    : checkProgress(
        title.filter(Boolean).join('  '),
        session.bail ? null : (session.trialNames ?? []),
        options.jobs,
        flags.verbose,
      );

  // The command has a process group of its own, so the terminal's signals reach only us.
  const interrupter = new AbortController();
  onSignals((exitCode) => {
    if (interrupter.signal.aborted) process.exit();
    process.exitCode = exitCode;
    interrupter.abort();
  });
  const result = await session.run({ ...options, guard, signal: interrupter.signal }, progress).finally(() => {
    guard?.close();
    progress.close();
    exitOnSignals();
  });

  if (result.error && result.results.length === 0 && !interrupter.signal.aborted) throw result.error;
  const { json, ...searched } = session.search?.(result) ?? {};
  const heading = {
    title: name,
    subject: flags.config ?? null,
    refusedHosts: [...(guard?.refused ?? [])],
    ...searched,
  };
  const record = recordOfCheck(result, heading, rerunner(invocation));
  const shared = (): RunReport => reportFor(flags.includeOutput ? 'anyone, with output' : 'anyone', record);
  const hasPage = writeFiles?.(shared()).includes('html');
  if (flags.json) printJson({ ...checkJson(shared()), ...json });
  else if (result.results.length > 0)
    console.log((session.bail ? firstMistakeText : checkText)(reportFor('terminal', record), flags.verbose));
  if (hasPage && !flags.json) console.log(underLabel('page', [printable(flags.html ?? '')]).join(''));
  if (result.error) printError(result.error.message);
  if (interrupter.signal.aborted && !result.isComplete) {
    console.error('Interrupted.');
    exitSoon();
  } else process.exitCode = result.error ? EXIT.badInput : EXIT[result.verdict];
}
