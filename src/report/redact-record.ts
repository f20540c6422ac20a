import { stripVTControlCharacters } from 'node:util';
import type { Finding } from '../findings/finding.ts';
import type { Attempt } from '../journal/attempt.ts';
import type { RunRecord, TrialRecord } from './run-record.ts';
import { type Redactor, redactor } from './secrets.ts';

const MAX_TEXT_LENGTH = 4000;
/** A secret that straddles the cut must still be whole when it is looked for. */
const MARGIN = 2000;

/** A copy that is fit to hand on: no credentials, and no very long text. `given` are the client's own variables. */
export function redactRecord(record: RunRecord, given: Record<string, string> = {}): RunRecord {
  const commands = [record.subject, ...record.trials.flatMap(({ rerun }) => rerun ?? [])];
  const hide = redactor([...Object.entries(process.env), ...Object.entries(given)], commands);
  return {
    ...record,
    subject: hide.prose(record.subject),
    summary: hide.data(stripVTControlCharacters(record.summary)),
    error: record.error && hide.prose(record.error),
    trials: record.trials.map((trial) => redactTrial(trial, hide)),
  };
}

export function cut(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength)}… (cut short)` : text;
}

function redactTrial(trial: TrialRecord, hide: Redactor): TrialRecord {
  const safe = <Text extends string | null>(text: Text): Text =>
    (text && cut(hide.data(text.slice(0, MAX_TEXT_LENGTH + MARGIN)), MAX_TEXT_LENGTH)) as Text;
  const names = <Named extends Pick<Attempt, 'key' | 'transactionId' | 'descriptor'>>(named: Named): Named => ({
    ...named,
    key: safe(named.key),
    transactionId: safe(named.transactionId),
    descriptor: safe(named.descriptor),
  });
  const attempt = ({ clientSaw, noryoDid, ...rest }: Attempt): Attempt => ({
    ...names(rest),
    path: safe(rest.path),
    body: safe(rest.body),
    headers: Object.fromEntries(Object.entries(rest.headers).map(([name, value]) => [name, safe(value)])),
    clientSaw: clientSaw && { ...clientSaw, body: safe(clientSaw.body) },
    noryoDid: noryoDid && {
      ...noryoDid,
      detail: safe(noryoDid.detail),
      response: safe(noryoDid.response),
      wireResponse: noryoDid.wireResponse && safe(noryoDid.wireResponse),
    },
  });
  const finding = (found: Finding): Finding => ({
    ...found,
    message: safe(found.message),
    rows: found.rows.map(safe),
    attempts: found.attempts.map(names),
  });
  return {
    ...trial,
    attempts: trial.attempts.map(attempt),
    findings: trial.findings.map(finding),
    doubts: trial.doubts.map(hide.prose),
    unjudged: trial.unjudged.map(hide.prose),
    notes: trial.notes.map(hide.prose),
    printed: trial.printed.map((line) => ({ ...line, text: hide.prose(line.text) })),
    rerun: trial.rerun && hide.prose(trial.rerun),
  };
}
