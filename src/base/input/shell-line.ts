import { printable } from './printable.ts';

export type Shell = 'posix' | 'windows';

/** Git Bash, which sets MSYSTEM, is a POSIX shell on Windows. */
const USERS_SHELL: Shell = process.platform === 'win32' && !process.env.MSYSTEM ? 'windows' : 'posix';

/** Words as a line that a shell splits back into the same words, and that is safe to print. */
export function shellLine(words: string[], shell: Shell = USERS_SHELL): string {
  return words.map(shell === 'windows' ? windowsWord : posixWord).join(' ');
}

function posixWord(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  if (printable(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  return `$'${printable(word.replace(/[\\']/g, '\\$&'))}'`;
}

/** Double quotes suit both cmd.exe and PowerShell. A word that PowerShell would expand in them gets its single quotes. */
function windowsWord(word: string): string {
  if (/^[\w+:./\\-]+$/.test(word)) return word;
  if (/[$`]/.test(word)) return `'${printable(word).replaceAll("'", "''")}'`;
  // Backslashes are literal, except before a quote.
  const escaped = printable(word).replace(/(?<!\\)\\+(?="|$)/g, '$&$&');
  return `"${escaped.replaceAll('"', '""')}"`;
}
