import { EventEmitter, once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';

export const ENTER_SCREEN = '\x1b[?1049h';
export const LEAVE_SCREEN = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';

/** A keyboard, and a screen of a given size that understands the little that the UI sends. */
export class VirtualTerminal extends EventEmitter {
  /** Each row as it was last written, with its colours. */
  styledLines = [];
  written = '';
  isRaw = false;
  input = Object.assign(new PassThrough(), {
    setRawMode: (isRaw) => {
      this.isRaw = isRaw;
      return this.input;
    },
  });

  constructor(
    public columns,
    public rows,
  ) {
    super();
  }

  write(text) {
    this.written += text;
    // biome-ignore lint/suspicious/noControlCharactersInRegex: a move to a row, its text, and an erase
    for (const [, row, line] of text.matchAll(/\x1b\[(\d+);1H(.*?)\x1b\[K/g)) this.styledLines[row - 1] = line;
    this.emit('written');
    return true;
  }

  get lines() {
    return this.styledLines.map(stripVTControlCharacters);
  }

  get text() {
    return this.lines.join('\n');
  }

  resize(columns, rows) {
    Object.assign(this, { columns, rows, styledLines: [] });
    this.emit('resize');
  }

  /** The keys arrive together, as fast typing does. */
  async press(keys) {
    this.input.write(keys);
    await setImmediate();
  }

  /** Resolves once the screen has this text or pattern. */
  async shows(wanted) {
    const signal = AbortSignal.timeout(30_000);
    while (!(typeof wanted === 'string' ? this.text.includes(wanted) : wanted.test(this.text))) {
      await once(this, 'written', { signal }).catch(() => {
        throw new Error(`the screen never showed ${wanted}:\n${this.text}`);
      });
    }
  }
}
