import chalk from 'chalk';

export type Paint = (text: string) => string;

/**
 * The terminal's own colours, so that its theme decides. Yellow text is lost on white and blue on black,
 * so blue is not used and yellow is only a background: a fixed one, since a theme's may not set off black.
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
  notable: (text) => chalk.bgHex('#ffff5f').hex('#000000')(text),
  selected: (text) => chalk.inverse(text),
  /** The tab in view, which brackets mark where there is no colour. */
  current: (text) => (chalk.level > 0 ? chalk.inverse.bold(` ${text} `) : `[${text}]`),
} satisfies Record<string, Paint>;
