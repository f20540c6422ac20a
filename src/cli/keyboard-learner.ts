import { createInterface } from 'node:readline';
import chalk from 'chalk';
import type { Learner } from '../report/lesson-text.ts';

/** Thrown out of a lesson by `q`, Ctrl-C or Ctrl-D. */
export class LeftLesson extends Error {}

export function keyboardLearner(): Learner & { close(): void } {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // A terminal that has closed cannot leave raw mode. The lesson ends as it does on Ctrl-D.
  process.stdin.on('error', () => {});
  const lines = terminal[Symbol.asyncIterator]();

  async function ask(prompt: string): Promise<string> {
    terminal.setPrompt(prompt);
    terminal.prompt();
    const { value, done } = await lines.next().catch(() => ({ value: '', done: true }));
    if (done || /^\s*q(uit)?\s*$/i.test(value)) throw new LeftLesson();
    return value;
  }

  return {
    async choose(count) {
      for (;;) {
        const choice = Number.parseInt(
          await ask(`  Type 1 ${count === 2 ? 'or' : 'to'} ${count} and Enter, or q to leave: `),
          10,
        );
        if (choice >= 1 && choice <= count) return choice - 1;
      }
    },
    async proceed(prompt = 'Press Enter to go on') {
      await ask(chalk.dim(`  ${prompt} `));
      process.stdout.moveCursor(0, -1);
      process.stdout.clearLine(0);
    },
    close: () => terminal.close(),
  };
}
