import { stripVTControlCharacters } from 'node:util';
import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { bothEnds } from '../base/common/phrases.ts';
import { printable } from '../base/input/printable.ts';

/** Characters that are one column wide. Most cells have no others, and so need no slow measuring of graphemes. */
const NARROW = /^[ -~·×✗…‹›←-↓─-▓]*$/;
/** Invisible characters make different identifiers look alike, and terminals disagree on their width. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const LONGEST_CELL = 600;

/** A user's text, with control and invisible characters written as escapes. */
export function visible(text: string): string {
  return printable(text).replace(INVISIBLE, (character) => {
    return `\\u${character.codePointAt(0)?.toString(16).padStart(4, '0')}`;
  });
}

/** Like `visible`, but keeps only the two ends of a long text. For places that show one line at most. */
export function visibleEnds(text: string): string {
  return visible(bothEnds(text, LONGEST_CELL / 2));
}

export function widthOf(text: string): number {
  const plain = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  return NARROW.test(plain) ? plain.length : stringWidth(plain);
}

/** Shortens text to fit. Use `middle` for identifiers: UUIDs differ at the start, and counters at the end. */
export function cut(text: string, width: number, position: 'start' | 'middle' | 'end' = 'end'): string {
  if (widthOf(text) <= width) return text;
  if (width < 1) return '';
  if (!NARROW.test(text)) {
    // cli-truncate keeps a wide character that straddles the cut, so its result can be too wide.
    for (let asked = width; asked > 1; asked -= 1) {
      const short = cliTruncate(text, asked, { position });
      if (widthOf(short) <= width) return short;
    }
    return '…';
  }
  const tailLength = { start: width - 1, middle: Math.floor((width - 1) / 2), end: 0 }[position];
  return `${text.slice(0, width - 1 - tailLength)}…${text.slice(text.length - tailLength)}`;
}

export function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}

/** One text at each end of a line. The left one is cut if both do not fit. */
export function leftAndRight(left: string, right: string, width: number): string {
  const room = width - widthOf(right);
  return pad(cut(left, room - 1), room) + right;
}

export function wrap(text: string, width: number): string[] {
  return wrapAnsi(text, width, { hard: true }).split('\n');
}

export function sideBySide(blocks: string[][], width: number): string[] {
  const rows = Math.max(...blocks.map(({ length }) => length));
  return Array.from({ length: rows }, (_, row) =>
    blocks
      .map((block) => pad(block[row] ?? '', width))
      .join('')
      .trimEnd(),
  );
}

/** Breaks a line of JSON after a comma or a space where it can, and keeps its spaces. */
export function wrapJson(text: string, width: number): string[] {
  const line = new RegExp(`.{1,${width}}$|.{${Math.floor(width / 2)},${width - 1}}[, ]|.{${width}}`, 'g');
  if (NARROW.test(text)) return text.match(line) ?? [''];
  return wrapAnsi(text, width, { hard: true, wordWrap: false, trim: false }).split('\n');
}
