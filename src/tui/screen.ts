import { Writable } from 'node:stream';
import type { WriteStream } from 'node:tty';

// The alternate screen, no cursor, no wrapping at the edge, and pasted text marked as such.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const ERASE_REST_OF_LINE = '\x1b[K';

/**
 * Takes ink's frames and writes the lines that changed, each at its own row.
 * Left to itself, ink erases the screen before each frame that fills it, which flickers.
 */
export class Screen extends Writable {
  readonly #output: WriteStream;
  #shown: string[] = [];
  #isEntered = false;

  constructor(output: WriteStream) {
    super({ decodeStrings: false });
    this.#output = output;
  }

  // A terminal that was never given a size reports 0.
  get columns(): number {
    return this.#output.columns || 80;
  }

  get rows(): number {
    return this.#output.rows || 24;
  }

  enter(): void {
    this.#isEntered = true;
    this.#output.write(ENTER);
  }

  leave(): void {
    this.#isEntered = false;
    this.#output.write(LEAVE);
  }

  /** Makes the next frame rewrite every line. A resize leaves the terminal's contents unknown. */
  invalidate(): void {
    this.#shown = [];
  }

  override write(frame: string): boolean {
    if (!this.#isEntered || frame === '') return true;
    const drawn = frame.split('\n');
    const lines = Array.from({ length: this.rows }, (_, row) => drawn[row] ?? '');
    const changes = lines.map((line, row) =>
      line === this.#shown[row] ? '' : `\x1b[${row + 1};1H${line}${ERASE_REST_OF_LINE}`,
    );
    this.#shown = lines;
    if (changes.some(Boolean)) this.#output.write(changes.join(''));
    return true;
  }
}
