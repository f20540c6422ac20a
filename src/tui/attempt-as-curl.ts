import { shellLine } from '../base/input/shell-line.ts';
import { credentialFor } from '../noryo/contract/credential.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { HIDDEN } from '../simulator/journal/headers.ts';
import { visible, widthOf } from './text.ts';

/** What a line needs besides its word: the indent, the option and the backslash. */
const AROUND_A_WORD = 15;
/** Headers that curl works out for itself, and the key, which the attempt has whole. */
const NOT_COPIED = /^(host|connection|expect|content-length|transfer-encoding|accept-encoding|idempotency-key)$/;

/** A command for a POSIX shell that sends the attempt again. Each line fits, so that it can be copied as it stands. */
export function attemptAsCurl(attempt: Attempt, origin: string, width: number): string[] {
  const { path, key, body } = attempt;
  const copied = Object.entries(attempt.headers).filter(([name, value]) => value !== HIDDEN && !NOT_COPIED.test(name));
  const headers = {
    authorization: `Bearer ${credentialFor(attempt)}`,
    ...(key === null ? {} : { 'idempotency-key': key }),
    ...Object.fromEntries(copied),
  };
  const room = width - AROUND_A_WORD;
  const lines = [
    ...option(origin.includes('[') ? 'curl -ig' : 'curl -i', origin + path, 'latin1', room),
    // To curl, `Name:` means no such header, and `Name;` an empty one.
    ...Object.entries(headers).flatMap(([name, value]) =>
      option('  -H', value === '' ? `${name};` : `${name}: ${value}`, 'latin1', room),
    ),
    ...('content-type' in headers ? [] : ["  -H 'content-type:'"]),
    ...option('  --data-raw', body, 'utf8', room),
  ];
  return lines.map((line, index) => (index < lines.length - 1 ? `${line} \\` : line));
}

/** A long value is put together by printf, since a line break within quotes would take in the screen's margin. */
function option(name: string, value: string, encoding: BufferEncoding, room: number): string[] {
  const pieces = [''];
  for (const character of value) {
    const longer = (pieces.at(-1) as string) + character;
    if (widthOf(quoted(longer, encoding)) > room) pieces.push(character);
    else pieces[pieces.length - 1] = longer;
  }
  const words = pieces.map((piece) => quoted(piece, encoding));
  if (words.length === 1) return [`${name} ${words[0]}`];
  return [`${name} "$(printf %s`, ...words.map((word, index) => `    ${word}${index < words.length - 1 ? '' : ')"'}`)];
}

/** What the screen cannot show as it was sent is written as bytes. */
function quoted(text: string, encoding: BufferEncoding): string {
  const isShownAsSent = encoding === 'utf8' ? visible(text) === text : /^[ -~]*$/.test(text);
  if (isShownAsSent) return shellLine([text], 'posix');
  const bytes = (character: string): string => Buffer.from(character, encoding).toString('hex').replace(/../g, '\\x$&');
  return `$'${text.replace(/[^ -~]|['\\]/gu, bytes)}'`;
}
