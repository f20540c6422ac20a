import chalk from 'chalk';
import cliTruncate from 'cli-truncate';
import { printable } from '../base/input/printable.ts';
import { SECOND_MS } from '../base/time/duration.ts';
import { elapsedMs } from '../base/time/real-time.ts';
import { hasScreen, pageWidth } from './terminal.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const CLEAR_LINE = '\r\x1b[2K';

/** On a terminal, a last line that says what is running. Anywhere else it only prints. */
export class StatusLine {
  /** Goes before the names of what is running. */
  prefix = '';
  readonly #running = new Set<{ name: string; sinceMs: number }>();
  readonly #timer: NodeJS.Timeout | undefined;

  constructor() {
    this.#timer = hasScreen() ? setInterval(() => this.#draw(), FRAME_MS).unref() : undefined;
  }

  /** Returns the function that takes it off the line. */
  add(name: string): () => void {
    const entry = { name: printable(name), sinceMs: elapsedMs() };
    this.#running.add(entry);
    return () => void this.#running.delete(entry);
  }

  print(lines: string[]): void {
    process.stdout.write(`${this.#timer ? CLEAR_LINE : ''}${lines.join('\n')}\n`);
  }

  close(): void {
    clearInterval(this.#timer);
    if (this.#timer) process.stdout.write(CLEAR_LINE);
  }

  #draw(): void {
    if (this.#running.size === 0) return;
    const nowMs = elapsedMs();
    const names = [...this.#running].map(
      ({ name, sinceMs }) => `${name} ${chalk.dim(`${Math.floor((nowMs - sinceMs) / SECOND_MS)}s`)}`,
    );
    const frame = chalk.cyan(FRAMES[Math.floor(nowMs / FRAME_MS) % FRAMES.length]);
    process.stdout.write(CLEAR_LINE + cliTruncate(`  ${frame} ${this.prefix}${names.join('  ')}`, pageWidth()));
  }
}
