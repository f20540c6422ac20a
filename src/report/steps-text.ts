import chalk from 'chalk';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { printable } from '../base/input/printable.ts';
import { formatRule } from '../simulator/faults/rule.ts';
import { describeClientSaw, describeNoryoDid } from '../simulator/journal/describe.ts';
import { shortIdentifier } from '../simulator/journal/timeline.ts';
import type { LoadedScenario } from '../simulator/scenario/load-scenario.ts';
import type { PlayedStep, StepReporter } from '../workshop/play-steps.ts';
import { pageWidth } from './terminal.ts';

const COLUMN_WIDTHS = [22, 29, 17];

/** Prints each step as it is played: the call, its answer and the running bill. */
export function stepPrinter(scenario: LoadedScenario, onWarning: () => void): StepReporter {
  return {
    start(seed) {
      console.log(`${chalk.bold(printable(scenario.name))}  ${chalk.dim(`seed ${seed}`)}`);
      if (scenario.description) console.log(paragraph(scenario.description));
      if (scenario.faults?.length)
        console.log(chalk.magenta(paragraph(`armed: ${scenario.faults.map(formatRule).join('  ')}`)));
      console.log(chalk.dim(row(' ', ['step', 'client saw', 'Noryo did', 'bill'])));
    },
    before({ say }) {
      if (say) console.log(chalk.dim(paragraph(say)));
    },
    after(played) {
      for (const line of stepLines(played)) console.log(line);
    },
    warn(warning) {
      console.log(chalk.yellow(paragraph(`warning: ${warning}`)));
      onWarning();
    },
  };
}

function stepLines(played: PlayedStep): string[] {
  const { step, sent, result, totalUnits, misses } = played;
  const action = describeAction(played);
  if (action === '' && !step.expect) return [];

  const attempt = sent?.attempt;
  const gotResult = result?.ending === 'answer' && result.status === 200;
  const saw = attempt ? describeClientSaw(attempt) : (result?.ending ?? '');
  const mark = misses.length > 0 ? chalk.red('✗') : step.expect ? chalk.green('✓') : ' ';
  const paint = result ? (gotResult ? chalk.green : chalk.red) : chalk.dim;
  const did = attempt ? describeNoryoDid(attempt) : '';
  const bill = chalk.yellow(String(totalUnits).padStart(4));
  return [row(mark, [action, paint(saw), did, bill]), ...misses.map(missLine)];
}

export function missLine({ place, path, expected, actual }: PlayedStep['misses'][number]): string {
  const field = printable(path.join('.'));
  return `    ${place}: ${field}: expected ${chalk.green(printable(expected))}, got ${chalk.red(printable(actual))}`;
}

/** A scenario's own words, wrapped and indented. */
export function paragraph(text: string, indent = '  '): string {
  const width = pageWidth() - indent.length;
  const lines = text
    .trim()
    .split('\n')
    .flatMap((line) => wrapAnsi(printable(line), width).split('\n'));
  return lines.map((line) => indent + line).join('\n');
}

function describeAction({ step, sent }: PlayedStep): string {
  if (step.await !== undefined) return `await ${printable(step.await)}`;
  if (sent) {
    const identifiers = [sent.call.key, sent.attempt?.transactionId ?? null].map((text) => shortIdentifier(text, 7));
    return `${(step.retry ? 'retry' : step.refresh ? 'refresh' : 'create').padEnd(7)} ${identifiers.join(' ')}`;
  }
  if (step.inject) return `inject ${printable(formatRule(step.inject))}`;
  if (step.advance) return `advance ${printable(step.advance)}`;
  if (step.wait) return `wait ${printable(step.wait)}`;
  return step.release ? 'release' : step.disarm ? 'disarm' : '';
}

/** A cell that is too long pushes the rest along, and later cells take up the slack. */
function row(mark: string, cells: string[]): string {
  let line = `  ${mark}`;
  let end = stringWidth(line);
  for (const [column, cell] of cells.entries()) {
    line += ' '.repeat(Math.max(1, end + 1 - stringWidth(line))) + cell;
    end += 1 + (COLUMN_WIDTHS[column] ?? 0);
  }
  return line;
}
