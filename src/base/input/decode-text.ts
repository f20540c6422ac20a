import { TextDecoder } from 'node:util';

/** UTF-8 without its byte order mark, or else what it is instead. */
export function decodeText(bytes: Buffer): string | { problem: string } {
  // ASCII in UTF-16 is valid UTF-8 too, with a NUL beside each letter.
  if (/^(\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0])/s.test(bytes.toString('latin1', 0, 4)))
    return { problem: 'is UTF-16, not UTF-8' };
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return { problem: 'is not UTF-8' };
  }
}
