// A daemon leaves its group and its parent, and may rewrite its environment, so a trial's processes are marked in two ways.
import { randomInt } from 'node:crypto';
import { execaSync } from 'execa';
import { processesWith } from './process-table.ts';
import { findProgram } from './start-failure.ts';

export const MARK = 'NORYO_SIM_TRIAL';
const MARKS = [2 ** 40, 2 ** 47] as const;
let canSetLimit: boolean | undefined;

export function newMark(): string {
  return String(randomInt(...MARKS));
}

/** The words before a command that mark it by its limit on file locks, which Linux hands down and does not enforce. */
export function markingWords(mark: string): string[] {
  const prlimit = process.platform === 'linux' && findProgram('prlimit');
  if (!prlimit) return [];
  canSetLimit ??= !execaSync(prlimit, [`--locks=${MARKS[1]}:`, '/bin/sh', '-c', ':'], { reject: false }).failed;
  return canSetLimit ? [prlimit, `--locks=${mark}:`, '--'] : [];
}

export function markedProcesses(mark: string): number[] {
  return [...new Set([...processesWith(`${MARK}=${mark}`), ...processesWith(` ${mark} `, 'limits')])];
}
