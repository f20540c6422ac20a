import { closeSync, openSync, readSync } from 'node:fs';

/** Reads until `maxBytes` or the end, since a pipe has no size to ask for. */
export function firstBytes(file: string, maxBytes: number): Buffer {
  const bytes = Buffer.allocUnsafe(maxBytes);
  const handle = openSync(file, 'r');
  try {
    let length = 0;
    for (let count = 1; count > 0; length += count) count = readSync(handle, bytes, length, maxBytes - length, null);
    return bytes.subarray(0, length);
  } finally {
    closeSync(handle);
  }
}

export function startOfFile(file: string, maxBytes: number): string {
  return firstBytes(file, maxBytes).toString();
}
