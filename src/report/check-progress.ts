import chalk from 'chalk';
import type { FuzzReporter } from '../check/fuzz.ts';
import type { TrialResult } from '../check/run-trial.ts';
import { scriptOf } from '../check/trials/scenario.ts';
import { formatRule, type Rule } from '../faults/rule.ts';
import { printable } from '../input/printable.ts';
import { counted } from '../judge/phrases.ts';
import { wrapped } from './finding-text.ts';
import { StatusLine } from './status-line.ts';
import { trialDetails, trialHeadings, trialRow } from './trial-table.ts';

export interface Progress extends FuzzReporter {
  close(): void;
}

const nothing = (): void => {};
export const SILENCE: Progress = {
  started: () => nothing,
  judged: nothing,
  searching: nothing,
  shrinking: nothing,
  close: nothing,
};

/** Prints the table of trials a row at a time, above a line that says what is running. */
export function checkProgress(title: string, verbose = false): Progress {
  const status = new StatusLine();
  let baseline: TrialResult | undefined;
  return {
    started: ({ name }) => status.add(name),
    judged(result) {
      // Not before, so that a command which cannot start leaves only its error.
      if (!baseline) status.print([...wrapped(title), '', trialHeadings()]);
      baseline ??= result;
      status.print([...trialRow(result, baseline), ...(verbose ? trialDetails(result) : [])]);
    },
    searching(budget) {
      const length = budget > 2 ? `1 to ${budget - 1} faults` : '1 fault';
      status.print([
        '',
        ...wrapped(`The client gives up after ${counted(budget, 'attempt')}, so each script has ${length}.`),
      ]);
    },
    shrinking({ trial }) {
      status.prefix = 'shrinking ';
      status.print(wrapped(`It broke in ${trial.name}: ${scriptText(scriptOf(trial))}`));
    },
    close: () => status.close(),
  };
}

export function scriptText(script: Rule[]): string {
  return script.map((rule) => chalk.magenta(printable(formatRule(rule)))).join(', ');
}
