import { isAbsolute } from 'node:path';
import { decodeText } from '../../base/input/decode-text.ts';
import { InputError, messageOf } from '../../base/input/input-error.ts';
import { printable } from '../../base/input/printable.ts';
import { firstBytes } from '../../base/input/start-of-file.ts';

const MIB = 1024 * 1024;
const CAUSES: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };

/** A user's UTF-8 file, without its byte order mark and with every line ending as `\n`. */
export function readText(file: string, maxMib = 1): string {
  const name = printable(file);
  let bytes: Buffer;
  try {
    bytes = firstBytes(file, maxMib * MIB + 1);
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? printable(messageOf(error));
    const where = isAbsolute(file) ? '' : ` The current folder is ${printable(process.cwd())}.`;
    throw new InputError(`cannot read ${name}: ${cause}. Check the path.${where}`);
  }
  if (bytes.length > maxMib * MIB) throw new InputError(`${name}: the file is over ${maxMib} MiB. Split it.`);
  const text = decodeText(bytes);
  if (typeof text === 'string') return text.replace(/\r\n?/g, '\n');
  throw new InputError(`${name}: the file ${text.problem}. Save it as UTF-8.`);
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count += 1;
  return count;
}
