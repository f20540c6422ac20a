import chalk from 'chalk';
import { FAULTS } from '../faults/list.ts';
import { bundledScenarios } from '../scenario/load-scenario.ts';

interface Catalogue {
  /** An option with no fixed default has null. */
  faults: { name: string; point: string; summary: string; options: Record<string, unknown> }[];
  scenarios: { name: string; description: string }[];
}

export function catalogue(): Catalogue {
  return {
    faults: FAULTS.map(({ name, point, summary, options }) => {
      const defaults = Object.entries(options).map(([option, fallback]) => [option, fallback ?? null]);
      return { name, point, summary, options: Object.fromEntries(defaults) };
    }),
    scenarios: bundledScenarios().map(({ name, description = '' }) => ({ name, description })),
  };
}

export function catalogueText(): string {
  const { faults, scenarios } = catalogue();
  return [
    section('Faults', '--fault NAME:option=value,times=2', faults, ({ summary, options }) => {
      const shown = Object.entries(options).map(([option, fallback]) => (fallback ? `${option}=${fallback}` : option));
      return `${summary} ${chalk.dim(shown.join(' '))}`.trimEnd();
    }),
    section('Scenarios', '--scenario NAME, or noryo-sim run NAME', scenarios, ({ description }) => description),
  ].join('\n\n');
}

function section<Item extends { name: string }>(
  title: string,
  usage: string,
  items: Item[],
  describe: (item: Item) => string,
): string {
  const width = Math.max(...items.map(({ name }) => name.length));
  const lines = items.map((item) => `  ${chalk.cyan(item.name.padEnd(width))}  ${describe(item)}`);
  return [`${chalk.bold(title)}  ${chalk.dim(usage)}`, ...lines].join('\n');
}
