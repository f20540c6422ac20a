import { printable } from '../input/printable.ts';

/** Words as a line that a shell splits back into the same words, and that is safe to print. */
export function shellLine(words: string[]): string {
  return words.map(shellWord).join(' ');
}

function shellWord(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (printable(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  return `$'${printable(word.replace(/[\\']/g, '\\$&'))}'`;
}
