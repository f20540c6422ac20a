import chalk from 'chalk';
import { counted } from '../base/common/phrases.ts';
import { formatDuration, SECOND_MS } from '../base/time/duration.ts';
import { elapsedMs } from '../base/time/real-time.ts';
import type { FuzzReporter } from '../check/fuzz/fuzz.ts';
import { scriptOf } from '../check/trials/scenario.ts';
import { wrapped } from './finding-text.ts';
import { planText, scriptText } from './fuzz-text.ts';
import { StatusLine } from './status-line.ts';
import { hasScreen } from './terminal.ts';
import { nameWidthFor, trialDetails, trialHeadings, trialRow } from './trial-table.ts';

export interface ProgressPrinter extends FuzzReporter {
  close(): void;
}

const LOG_EVERY_MS = 10 * SECOND_MS;

const nothing = (): void => {};
export const SILENCE: ProgressPrinter = {
  started: () => nothing,
  judged: nothing,
  sweeping: nothing,
  searching: nothing,
  searched: nothing,
  shrinking: nothing,
  close: nothing,
};

/** Prints the table of trials a row at a time, above a line that says what is running. With no names there is no table. */
export function checkProgress(
  title: string,
  trialNames: string[] | null,
  jobs: number,
  verbose = false,
): ProgressPrinter {
  const nameWidth = nameWidthFor(trialNames ?? []);
  const status = new StatusLine();
  let hasHeadings = false;
  let search = { count: 0, sinceMs: 0, saidMs: 0 };
  return {
    started: ({ name }) => status.add(name),
    judged(result) {
      if (!trialNames) return;
      // The headings wait for the first row, so that a command which cannot start prints only its error.
      if (!hasHeadings) status.print([...wrapped(title), '', trialHeadings(nameWidth)]);
      hasHeadings = true;
      status.prefix = '';
      status.print([...trialRow(result, nameWidth), ...(verbose ? trialDetails(result) : [])]);
    },
    sweeping({ name, writes, count, estimateMs }) {
      const line = `  … ${name}: ${count} of ${counted(writes, 'write')}, in about ${inWholeSeconds(estimateMs)}.`;
      if (trialNames) status.print([chalk.dim(line)]);
    },
    searching(plan) {
      search = { count: plan.count, sinceMs: elapsedMs(), saidMs: elapsedMs() };
      status.print(['', ...wrapped(planText(plan))]);
    },
    searched(done) {
      const leftMs = timeLeftMs(elapsedMs() - search.sinceMs, done, search.count, jobs);
      const progress = `${done} of ${search.count}, about ${inWholeSeconds(leftMs)} left`;
      status.prefix = `${progress}  `;
      // Without a screen there is no status line, so print the progress now and then.
      if (hasScreen() || elapsedMs() - search.saidMs < LOG_EVERY_MS) return;
      search.saidMs = elapsedMs();
      status.print([`  ${progress}`]);
    },
    shrinking({ trial }) {
      status.prefix = 'shrinking ';
      status.print(wrapped(`It broke in ${trial.name}: ${scriptText(scriptOf(trial))}`));
    },
    close: () => status.close(),
  };
}

/** Estimates by rounds of `jobs` trials, because trials that start together end at about the same time. */
export function timeLeftMs(spentMs: number, done: number, count: number, jobs: number): number {
  const rounds = Math.ceil(done / jobs);
  return (spentMs / rounds) * (Math.ceil(count / jobs) - rounds);
}

function inWholeSeconds(ms: number): string {
  return formatDuration(Math.ceil(ms / SECOND_MS) * SECOND_MS);
}
