import chalk from 'chalk';

export type Paint = (text: string) => string;

/**
 * The terminal's own colours, so that its theme decides. Yellow text is lost on white and blue on black,
 * so yellow is only ever a background and blue is not used.
 */
export const style = {
  plain: (text) => text,
  strong: (text) => chalk.bold(text),
  quiet: (text) => chalk.dim(text),
  good: (text) => chalk.green(text),
  bad: (text) => chalk.red(text),
  pending: (text) => chalk.cyan(text),
  fault: (text) => chalk.magenta(text),
  key: (text) => chalk.bold.cyan(text),
  notable: (text) => chalk.bgYellowBright.black(text),
  selected: (text) => chalk.inverse(text),
  /** The tab in view, which brackets mark where there is no colour. */
  current: (text) => (chalk.level > 0 ? chalk.inverse.bold(` ${text} `) : `[${text}]`),
} satisfies Record<string, Paint>;
