import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { InputError } from '../input/input-error.ts';
import { quoted } from '../input/printable.ts';

const IS_WINDOWS = process.platform === 'win32';
/** Linux reads no more of a `#!` line. */
const SHEBANG_BYTES = 256;
/** The carriage return becomes part of the interpreter's name. After an option, it may do no harm. */
const CRLF_SHEBANG = /^#![ \t]*(\S*\/env[ \t]+)?\S+\r$/;

/** Asked before the start, since `#!/usr/bin/env` starts well enough and then fails as if the client had. */
export function crlfFailure(program: string): InputError | null {
  if (IS_WINDOWS || !CRLF_SHEBANG.test(firstLineOf(program))) return null;
  return cannotStart(program, 'its #! line ends in CRLF, as saved on Windows. Save it with LF line endings.');
}

/** @param code What the system said. */
export function startFailure(program: string, code: string | undefined): InputError {
  if (code === 'EACCES') {
    return cannotStart(program, 'permission denied. Make it executable, or name its interpreter first.');
  }
  if (code !== 'ENOENT') return cannotStart(program, `${code}.`);
  const interpreter = /^#![ \t]*(\S+)/.exec(firstLineOf(program))?.[1];
  if (interpreter) return cannotStart(program, `its #! line names ${quoted(interpreter)}, which does not exist.`);
  return cannotStart(program, `no such program. ${hintFor(program)}`);
}

function hintFor(program: string): string {
  if (/\s/.test(program)) return "It runs without a shell, so give each word apart, or use: sh -c '…'";
  if (/^\w+=/.test(program)) return 'It runs without a shell, so put env before a variable: -- env NAME=value …';
  return 'Check its name and PATH.';
}

function cannotStart(program: string, cause: string): InputError {
  return new InputError(`cannot start ${quoted(program)}: ${cause}`);
}

/** Of the file that would be run. Empty if there is none that we can read. */
function firstLineOf(program: string): string {
  const folders = program.includes('/') ? [''] : (process.env.PATH ?? '').split(delimiter);
  for (const file of folders.map((folder) => join(folder, program))) {
    try {
      const stats = statSync(file);
      if (stats.isFile() && stats.mode & 0o111) return startOf(file).split('\n', 1).join();
    } catch {
      // It may be in a later folder.
    }
  }
  return '';
}

function startOf(file: string): string {
  const bytes = Buffer.alloc(SHEBANG_BYTES);
  const handle = openSync(file, 'r');
  try {
    return bytes.toString('utf8', 0, readSync(handle, bytes));
  } finally {
    closeSync(handle);
  }
}
