import { closeSync, openSync, readSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { decodeText } from '../input/decode-text.ts';
import { InputError, messageOf } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';

const MIB = 1024 * 1024;

/** A user's UTF-8 file, without its byte order mark and with every line ending as `\n`. */
export function readText(file: string, maxMib: number): string {
  const bytes = readHead(file, maxMib * MIB + 1);
  if (bytes.length > maxMib * MIB)
    throw new InputError(`${printable(file)}: the file is over ${maxMib} MiB. Split it.`);
  const text = decodeText(bytes);
  if (typeof text === 'string') return text.replace(/\r\n?/g, '\n');
  throw new InputError(`${printable(file)}: the file ${text.problem}. Save it as UTF-8.`);
}

/** A pipe has no size to ask for, so the limit is found by reading. */
function readHead(file: string, maxBytes: number): Buffer {
  const buffer = Buffer.allocUnsafe(maxBytes);
  let handle: number | undefined;
  try {
    handle = openSync(file, 'r');
    let length = 0;
    for (let count = 1; count > 0; length += count)
      count = readSync(handle, buffer, length, buffer.length - length, null);
    return buffer.subarray(0, length);
  } catch (error) {
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ''] ?? printable(messageOf(error));
    const where = isAbsolute(file) ? '' : ` It was looked for from ${printable(process.cwd())}.`;
    throw new InputError(`cannot read ${printable(file)}: ${cause}. Check the path.${where}`);
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count += 1;
  return count;
}
