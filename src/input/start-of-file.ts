import { closeSync, openSync, readSync } from 'node:fs';

export function startOfFile(file: string, maxBytes: number): string {
  const bytes = Buffer.alloc(maxBytes);
  const handle = openSync(file, 'r');
  try {
    return bytes.toString('utf8', 0, readSync(handle, bytes));
  } finally {
    closeSync(handle);
  }
}
