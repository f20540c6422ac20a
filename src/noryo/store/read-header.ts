const READ_START = `
  const fs = require('node:fs');
  const bytes = Buffer.alloc(Number(process.argv[2]));
  fs.writeSync(1, bytes, 0, fs.readSync(fs.openSync(process.argv[1], 'r'), bytes));`;

/**
 * A file's first bytes, read by another process. Closing any handle on a file drops every lock that this process has
 * on it, and a simulator in another thread may have one.
 */
export function readHeader(file: string, length: number): Buffer {
  // Not imported, since most launches have no file to read.
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  // Without NODE_OPTIONS, which may preload anything. An editor's test runner may be Electron.
  const env = { ...process.env, NODE_OPTIONS: '', NODE_EXTRA_CA_CERTS: undefined, ELECTRON_RUN_AS_NODE: '1' };
  return execFileSync(process.execPath, ['-e', READ_START, file, String(length)], { env, stdio: 'pipe' });
}
