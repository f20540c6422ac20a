import { InputError, messageOf } from '../base/input/input-error.ts';
import type { Problem } from '../noryo/contract/problem.ts';

/** An exception as an answer. Its code is none of Noryo's, so that it never passes for an injected fault. */
export function simulatorError(error: unknown): Problem {
  if (error instanceof InputError) return titled(error.status, error.code, error.message);
  const code = String((error as { code?: unknown } | null)?.code);
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return titled(500, 'simulator_error', "noryo-sim's database is damaged. Restore a copy, or pick a new file name.");
  }
  const isStorageFailure = /^SQLITE_(FULL|IOERR)/.test(code);
  const detail = isStorageFailure
    ? `noryo-sim could not write to its database (${messageOf(error)}), and stored nothing of this request. Free some disk space or, if it is in memory and has reached 1 GiB, reset it.`
    : `noryo-sim itself failed, and this is no injected fault: ${messageOf(error)}`;
  return titled(500, 'simulator_error', detail);
}

function titled(status: number, code: string, detail: string): Problem {
  const title = code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' ');
  return { kind: 'problem', status, code, title, detail };
}
