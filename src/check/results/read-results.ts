import type { Program } from '../../client/program.ts';
import { InputError } from '../../input/input-error.ts';
import type { StoredResults } from '../../judge/rows/stored-row.ts';
import type { Wire } from '../../wire/wire.ts';
import { failureOf, type LineContext, runLine } from '../lines/run-line.ts';
import { parseResults } from './parse-results.ts';

export const RESULTS_EXAMPLE = `It should print a JSON array, JSON lines, or a table with a header, such as:
  transactionId,merchant,revision
  tx-1,Blue Bottle Coffee,1`;

export type Reading = Pick<StoredResults, 'rows' | 'failure'>;

/** Runs the `--results` line, and reads the rows that it prints. */
export async function readResults(line: Program, context: LineContext, wire?: Wire): Promise<Reading> {
  const ran = await runLine('--results', line, context);
  const failure = failureOf(ran, 'when nothing is stored');
  if (failure) return { rows: null, failure };
  try {
    return { rows: parseResults(ran.stdout, wire), failure: null };
  } catch (error) {
    if (error instanceof InputError)
      return { rows: null, failure: ran.failure(`${error.message}\n${RESULTS_EXAMPLE}`) };
    throw error;
  }
}
