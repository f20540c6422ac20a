import { gzipSync } from 'node:zlib';
import { shortened } from '../../base/common/phrases.ts';
import { printable } from '../../base/input/printable.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { describeClientSaw, describeNoryoDid, resultIdOf, unseenResult } from '../../simulator/journal/describe.ts';
import type { TrialRecord } from '../run.ts';

export const MAX_ATTEMPTS = 10_000;
/** Before base64 adds a third. */
const MAX_PACKED_BYTES = 2_200_000;
/** Bodies that do not compress are cut shorter and shorter, until all fit. */
const TEXT_LIMITS = [Number.POSITIVE_INFINITY, 400, 100, 24, 8];

interface Listed {
  attempt: Attempt;
  trial: TrialRecord;
  mistakes: string[];
  isWasted: boolean;
  isDrawn: boolean;
}

/** The attempts for assets/page.js, as gzipped JSON in base64. Those in `drawnIds` are always there, and cut least. */
export function packAttempts(trials: TrialRecord[], drawnIds: Set<string>): { packed: string; count: number } {
  const all = trials.flatMap((trial) => listedIn(trial, drawnIds));
  const rank = ({ isDrawn, isWasted, mistakes }: Listed): number => (isDrawn ? 0 : isWasted ? 1 : mistakes[0] ? 2 : 3);
  const kept = new Set(all.toSorted((one, other) => rank(one) - rank(other)).slice(0, MAX_ATTEMPTS));
  const listed = all.filter((entry) => kept.has(entry));
  let packed = Buffer.alloc(0);
  for (const limit of TEXT_LIMITS) {
    packed = gzipSync(JSON.stringify(listed.map((entry) => rowOf(entry, entry.isDrawn ? 10 * limit : limit))));
    if (packed.length <= MAX_PACKED_BYTES) break;
  }
  return { packed: packed.toString('base64'), count: listed.length };
}

function listedIn(trial: TrialRecord, drawnIds: Set<string>): Listed[] {
  const mistakes = new Map<string, Set<string>>();
  const findings = [...trial.findings, ...trial.waived];
  for (const { mistake, requestIds } of findings) {
    for (const id of requestIds) mistakes.set(id, (mistakes.get(id) ?? new Set<string>()).add(mistake));
  }
  const wasted = new Set(findings.flatMap(({ wastedRequestIds }) => wastedRequestIds));
  return trial.attempts.map((attempt) => ({
    attempt,
    trial,
    mistakes: [...(mistakes.get(attempt.requestId) ?? [])],
    isWasted: wasted.has(attempt.requestId),
    isDrawn: drawnIds.has(attempt.requestId),
  }));
}

function rowOf({ attempt, trial, mistakes, isWasted }: Listed, limit: number): object {
  const { clientSaw } = attempt;
  const line = (text: string | null): string => printable(shortened(text ?? '', limit));
  const block = (text: string): string => shortened(text, limit).split(/\r?\n/).map(printable).join('\n');
  return {
    id: attempt.requestId,
    trial: trial.name ?? attempt.workspace,
    at: `+${formatDuration(attempt.arrivedMs - (trial.attempts[0]?.arrivedMs ?? 0))}`,
    route: attempt.route,
    descriptor: line(attempt.descriptor),
    key: line(attempt.key),
    transactionId: line(attempt.transactionId),
    resultId: line(resultIdOf(attempt)),
    saw: describeClientSaw(attempt),
    did: describeNoryoDid(attempt),
    units: attempt.units,
    isWasted,
    faults: attempt.faults.join(', '),
    mistakes: mistakes.join(', '),
    head: block([`POST ${attempt.path}`, ...Object.entries(attempt.headers).map((pair) => pair.join(': '))].join('\n')),
    body: block(attempt.body),
    retryAfter: clientSaw?.retryAfterMs ? formatDuration(clientSaw.retryAfterMs) : '',
    response: block(clientSaw?.body ?? ''),
    unseen: block(unseenResult(attempt)),
  };
}
