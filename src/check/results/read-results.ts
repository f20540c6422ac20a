import { InputError } from '../../base/input/input-error.ts';
import type { StoredResults } from '../../judge/rows/stored-row.ts';
import { versionsOf } from '../../judge/rows/versions.ts';
import { canonicalDescriptor } from '../../noryo/contract/canonical-form.ts';
import type { Wire } from '../../noryo/wire/wire.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { type LineContext, runLine, whyLineFailed } from '../lines/run-line.ts';
import type { Program } from '../worker/program.ts';
import { parseResults } from './parse-results.ts';

export const RESULTS_EXAMPLE =
  'It should print a JSON array, JSON lines, or a table under a header such as transactionId,merchant,revision.';

export type Reading = Pick<StoredResults, 'rows' | 'failure'>;

/** Runs the `--results` line, and reads the rows that it prints. */
export async function readResults(
  line: Program,
  context: LineContext,
  attempts: () => readonly Attempt[],
  wire?: Wire,
): Promise<Reading> {
  const ran = await runLine('--results', line, context);
  const failure = whyLineFailed(ran, 'when nothing is stored');
  if (failure) return { rows: null, failure };
  try {
    return { rows: parseResults(ran.stdout, { wire, has: namesIn(attempts) }), failure: null };
  } catch (error) {
    if (error instanceof InputError) return { rows: null, failure: ran.failure(`${error.message} ${RESULTS_EXAMPLE}`) };
    throw error;
  }
}

/** Few cells can be read in two ways, so the names are gathered only when one is. */
function namesIn(attempts: () => readonly Attempt[]): (text: string) => boolean {
  let names: Set<string> | undefined;
  return (text) => {
    names ??= new Set(
      [
        ...versionsOf(attempts()).map(({ merchant }) => merchant),
        ...attempts().flatMap(({ descriptor, transactionId }) => [descriptor, transactionId]),
      ].flatMap((name) => (name === null ? [] : canonicalDescriptor(name))),
    );
    return names.has(canonicalDescriptor(text));
  };
}
