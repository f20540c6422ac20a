import { stripVTControlCharacters } from 'node:util';
import type { Finding } from '../findings/finding.ts';
import { quoted } from '../input/printable.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { RunRecord, TrialRecord } from './run-record.ts';
import { secretHider } from './secrets.ts';

const MAX_TEXT_LENGTH = 4000;

/** What the client was run with. */
export interface ClientInputs {
  variables: [string, string | undefined][];
  /** Every shell line, and the words of the command. */
  lines: string[];
  /** Those of `--assert`, in their order. */
  assertions: string[];
}

/** A copy that is fit to hand on. Only what a process printed has secrets hidden: calls stay as they were, unless very long. */
export function redactRecord(
  record: RunRecord,
  inputs: ClientInputs = { variables: [], lines: [], assertions: [] },
): RunRecord {
  const hide = secretHider(inputs.variables, inputs.lines);
  const unquote = (message: string): string =>
    inputs.assertions.reduce((rest, line, place) => rest.replace(quoted(line), `number ${place + 1}`), message);
  const trial = (one: TrialRecord): TrialRecord => {
    const finding = (found: Finding): Finding =>
      shortFinding(found.mistake === 'assertion-failed' ? { ...found, message: hide(unquote(found.message)) } : found);
    return {
      ...one,
      attempts: one.attempts.map(shortAttempt),
      findings: one.findings.map(finding),
      waived: one.waived.map(finding),
      // A doubt may end with what a line printed.
      doubts: one.doubts.map(hide),
      printed: one.printed.map((line) => ({ ...line, text: hide(line.text) })),
    };
  };
  return {
    ...record,
    summary: stripVTControlCharacters(record.summary),
    error: record.error && hide(record.error),
    trials: record.trials.map(trial),
  };
}

export function cutShort(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength)}… (cut short)` : text;
}

function short<Text extends string | null | undefined>(text: Text): Text {
  return (text && cutShort(text, MAX_TEXT_LENGTH)) as Text;
}

function shortNames<Named extends Pick<Attempt, 'key' | 'transactionId' | 'descriptor'>>(named: Named): Named {
  return {
    ...named,
    key: short(named.key),
    transactionId: short(named.transactionId),
    descriptor: short(named.descriptor),
  };
}

function shortAttempt({ clientSaw, noryoDid: did, ...rest }: Attempt): Attempt {
  return {
    ...shortNames(rest),
    path: short(rest.path),
    body: short(rest.body),
    clientSaw: clientSaw && { ...clientSaw, body: short(clientSaw.body) },
    noryoDid: did && {
      ...did,
      detail: short(did.detail),
      response: short(did.response),
      wireResponse: short(did.wireResponse),
    },
  };
}

function shortFinding(found: Finding): Finding {
  return {
    ...found,
    message: short(found.message),
    rows: found.rows.map(short),
    attempts: found.attempts.map(shortNames),
  };
}
