import { existsSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { orNull } from '../../base/common/or-null.ts';
import { InputError } from '../../base/input/input-error.ts';
import { quoted } from '../../base/input/printable.ts';
import { startOfFile } from '../../base/input/start-of-file.ts';

const IS_WINDOWS = process.platform === 'win32';
/** Linux reads no more of a `#!` line. */
const SHEBANG_BYTES = 256;
/** The carriage return becomes part of the interpreter's name. After an option, it may do no harm. */
const CRLF_SHEBANG = /^#![ \t]*(\S*\/env[ \t]+)?\S+\r$/;

/** Its message names the user's command. */
export class StartError extends InputError {}

/** Asked before the start, since a wrapper or `#!/usr/bin/env` starts well enough, and then fails as if the client had. */
export function whyCannotStart(program: string, { cwd, path }: { cwd?: string; path?: string }): StartError | null {
  if (IS_WINDOWS) return null;
  const file = findProgram(program, path, cwd);
  if (!file)
    return startFailure(
      program,
      program.includes('/') && existsSync(resolve(cwd ?? '', program)) ? 'EACCES' : 'ENOENT',
    );
  const [firstLine = ''] = orNull(() => startOfFile(file, SHEBANG_BYTES).split('\n', 1)) ?? [];
  if (CRLF_SHEBANG.test(firstLine))
    return cannotStart(program, 'its #! line ends in CRLF, as saved on Windows. Save it with LF line endings.');
  const interpreter = /^#![ \t]*(\/\S+)/.exec(firstLine)?.[1];
  const isMissing = interpreter !== undefined && !existsSync(interpreter);
  return isMissing ? cannotStart(program, `its #! line names ${quoted(interpreter)}, which does not exist.`) : null;
}

/** @param code What the system said. */
export function startFailure(program: string, code: string | undefined): StartError {
  if (code === 'EACCES') {
    return cannotStart(program, 'permission denied. Make it executable, or name its interpreter first.');
  }
  return cannotStart(program, code === 'ENOENT' ? `no such program. ${hintFor(program)}` : `${code}.`);
}

function hintFor(program: string): string {
  if (/\s/.test(program)) return "It runs without a shell, so give each word apart, or use: sh -c '…'";
  if (/^\w+=/.test(program)) return 'It runs without a shell, so put env before a variable: -- env NAME=value …';
  return 'Check its name and PATH.';
}

function cannotStart(program: string, cause: string): InputError {
  return new StartError(`cannot start ${quoted(program)}: ${cause}`);
}

/** The file that the system would run. */
export function findProgram(name: string, path = process.env.PATH ?? '', cwd = ''): string | undefined {
  const files = (name.includes('/') ? [''] : path.split(delimiter)).map((folder) => resolve(cwd, folder, name));
  return files.find((file) => orNull(() => statSync(file).isFile() && (statSync(file).mode & 0o111) > 0));
}
