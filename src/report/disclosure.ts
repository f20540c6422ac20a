// Decides what may leave the machine. A record holds no command, variable or shell line; this removes other secrets.

import { stripVTControlCharacters } from 'node:util';
import { stringify } from 'lossless-json';
import { counted, shortened } from '../base/common/phrases.ts';
import { InputError } from '../base/input/input-error.ts';
import { StartError } from '../check/worker/start-failure.ts';
import type { Finding } from '../judge/findings/finding.ts';
import { versionsOf } from '../judge/rows/versions.ts';
import { parseJsonBody } from '../noryo/contract/json-body.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { withoutQuote } from '../simulator/journal/printed.ts';
import type { RunRecord } from './run.ts';

const MAX_TEXT_LENGTH = 4000;
const LEFT_OUT = '(left out)';

/** Without what a process printed, unless that is asked for, and with only the parts of a request that Noryo bills by. */
export function disclosed(record: RunRecord, includesOutput: boolean): RunRecord {
  const { summary, error, trials } = record;
  const said = includesOutput ? (message: string): string => message : withoutQuote;
  return {
    ...record,
    summary: stripVTControlCharacters(summary),
    error: error && new InputError(error instanceof StartError ? 'cannot start the command.' : said(error.message)),
    trials: trials.map((trial) => {
      // What --results printed may be shown only where it is what Noryo gave.
      const given = new Set(
        versionsOf(trial.attempts).flatMap(({ id, merchant, revision }) => [id, merchant, `${revision}`]),
      );
      const cell = (text: string | null): string | null =>
        !text || includesOutput || given.has(text) ? text : LEFT_OUT;
      const finding = (found: Finding): Finding => ({
        ...found,
        message: short(said(found.message)),
        rows: found.rows.map(short),
        attempts: found.attempts.map(withShortNames),
        stored: found.stored && { ...found.stored, rows: found.stored.rows.map((row) => mapValues(row, cell)) },
      });
      return {
        ...trial,
        attempts: trial.attempts.map((attempt) => disclosedAttempt(attempt, trial.economicFields)),
        findings: trial.findings.map(finding),
        waived: trial.waived.map(finding),
        doubts: trial.doubts.map(said),
        notes: trial.notes.map(said),
        printed: includesOutput ? trial.printed : [],
      };
    }),
  };
}

function disclosedAttempt({ clientSaw, noryoDid: did, ...attempt }: Attempt, economicFields: string[]): Attempt {
  return {
    ...withShortNames(attempt),
    path: short(attempt.path),
    headers: mapValues(attempt.headers, (value, name) => (name === 'idempotency-key' ? value : LEFT_OUT)),
    body: short(disclosedBody(attempt.body, ['external_transaction_id', ...economicFields])),
    clientSaw: clientSaw && { ...clientSaw, body: short(clientSaw.body) },
    noryoDid: did && { ...did, response: short(did.response), wireResponse: short(did.wireResponse) },
  };
}

function disclosedBody(text: string, shown: string[]): string {
  const body = parseJsonBody(text);
  if (!('value' in body)) return text && `(${counted(text.length, 'character')}, which are no JSON object)`;
  return stringify(mapValues(body.value, (value, name) => (shown.includes(name) ? value : LEFT_OUT))) ?? '';
}

function mapValues<Value>(
  object: Record<string, Value>,
  change: (value: Value, name: string) => Value,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));
}

function short<Text extends string | null | undefined>(text: Text): Text {
  return (text && shortened(text, MAX_TEXT_LENGTH)) as Text;
}

function withShortNames<Named extends Pick<Attempt, 'key' | 'transactionId' | 'descriptor'>>(named: Named): Named {
  const { key, transactionId, descriptor } = named;
  return { ...named, key: short(key), transactionId: short(transactionId), descriptor: short(descriptor) };
}
