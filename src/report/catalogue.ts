import chalk from 'chalk';
import wrapAnsi from 'wrap-ansi';
import { ownCommand } from '../base/input/own-command.ts';
import { happyPath } from '../check/trials/happy-path.ts';
import { SUITE_NAMES } from '../check/trials/list.ts';
import { trialsOf } from '../check/trials/select.ts';
import { MISTAKE_NAMES, MISTAKES } from '../judge/mistakes.ts';
import { WORDINGS } from '../judge/words/list.ts';
import { FAULTS } from '../simulator/faults/list.ts';
import { bundledScenarios } from '../simulator/scenario/load-scenario.ts';

/** Beside the longest name, it fits 80 columns. */
const TRIAL_SENTENCE_WIDTH = 48;

interface Catalogue {
  /** An option with no fixed default has null. */
  faults: { name: string; point: string; summary: string; options: Record<string, unknown> }[];
  scenarios: { name: string; description: string }[];
  /** Those of `check`. `happy-path` opens every suite. */
  trials: { name: string; suite: string | null; about: string }[];
  /** `checkOnly` marks one that takes a baseline, an exit code or a time limit to see. */
  mistakes: { name: string; severity: string; summary: string; checkOnly: boolean }[];
}

export function catalogue(): Catalogue {
  return {
    faults: FAULTS.map(({ name, point, summary, options }) => {
      const defaults = Object.entries(options).map(([option, fallback]) => [option, fallback ?? null]);
      return { name, point, summary, options: Object.fromEntries(defaults) };
    }),
    scenarios: bundledScenarios().map(({ name, description = '' }) => ({ name, description })),
    trials: [
      { name: happyPath.name, suite: null, about: happyPath.about },
      ...SUITE_NAMES.flatMap((suite) =>
        trialsOf(suite).map((trial) => ({ name: trial.name, suite, about: trial.about })),
      ),
    ],
    mistakes: MISTAKE_NAMES.map((name) => {
      const { severity, checkOnly } = MISTAKES[name];
      return { name, severity, summary: WORDINGS[name].summary, checkOnly };
    }),
  };
}

export function catalogueText(): string {
  const { faults, scenarios, trials, mistakes } = catalogue();
  const general = mistakes.filter((mistake) => !mistake.checkOnly);
  const checkOnly = mistakes.filter((mistake) => mistake.checkOnly);
  const describeMistake = ({ severity, summary }: Catalogue['mistakes'][number]): string =>
    `${chalk.dim(severity.padEnd(7))}  ${summary}`;
  return [
    section('Faults', '--fault NAME:option=value,times=2', faults, ({ summary, options }) => {
      const shown = Object.entries(options).map(([option, fallback]) => (fallback ? `${option}=${fallback}` : option));
      return shown.length > 0 ? `${summary}\n${chalk.dim(`options: ${shown.join(', ')}`)}` : summary;
    }),
    section('Scenarios', `--scenario NAME, or ${ownCommand()} run NAME`, scenarios, ({ description }) => description),
    ...SUITE_NAMES.map((suite) =>
      section(
        `Trials in ${suite}`,
        `check --suite ${suite}, --scenario NAME or --skip NAME`,
        trials.filter((trial) => (trial.suite ?? SUITE_NAMES[0]) === suite),
        ({ about }) => wrapAnsi(about, TRIAL_SENTENCE_WIDTH),
      ),
    ),
    section('Mistakes', `${ownCommand()} report; --allow NAME waives one`, general, describeMistake),
    section('More mistakes', 'check and fuzz see these too', checkOnly, describeMistake),
  ].join('\n\n');
}

function section<Item extends { name: string }>(
  title: string,
  usage: string,
  items: Item[],
  describe: (item: Item) => string,
): string {
  const width = Math.max(...items.map(({ name }) => name.length));
  const indented = (text: string): string => text.replaceAll('\n', `\n${' '.repeat(width + 4)}`);
  const lines = items.map((item) => `  ${chalk.cyan(item.name.padEnd(width))}  ${indented(describe(item))}`);
  return [`${chalk.bold(title)}  ${chalk.dim(usage)}`, ...lines].join('\n');
}
