import { parse } from 'lossless-json';
import { messageOf } from '../../../base/input/input-error.ts';
import { fileError, type Located } from '../file-errors.ts';
import { countLineBreaks } from '../read-text.ts';

export function jsonItems(file: string, text: string): Located[] {
  const lineAt = (offset: number): number => countLineBreaks(text.slice(0, offset)) + 1;
  let items: unknown;
  try {
    items = JSON.parse(text);
  } catch (error) {
    const [, cause = messageOf(error), offset] = /^(.*) at position (\d+)/s.exec(locatedError(text)) ?? [];
    const line = offset === undefined ? undefined : lineAt(Number(offset));
    throw fileError(file, [{ line, message: `this is not valid JSON: ${cause.slice(0, 200)}.` }]);
  }
  if (!Array.isArray(items)) throw fileError(file, [{ line: 1, message: 'expected a list, between [ and ].' }]);

  let offsets: number[] | undefined;
  return items.map((value, index) => ({
    value,
    lineOf() {
      offsets ??= itemOffsets(text);
      return lineAt(offsets[index] ?? 0);
    },
  }));
}

/** `JSON.parse` is much quicker than this parser, but does not always say where it stopped. */
function locatedError(text: string): string {
  try {
    parse(text);
    return '';
  } catch (error) {
    return messageOf(error);
  }
}

/** Where each item of a valid JSON array starts. */
function itemOffsets(text: string): number[] {
  const offsets: number[] = [];
  let depth = 0;
  let isInString = false;
  for (const { 0: token, index } of text.matchAll(/\\.|"|[[{,]\s*|[\]}]/g)) {
    if (token === '"') isInString = !isInString;
    else if (!isInString) {
      if ('[{'.includes(token.charAt(0))) depth += 1;
      if (']}'.includes(token)) depth -= 1;
      else if (depth === 1) offsets.push(index + token.length);
    }
  }
  return offsets;
}
