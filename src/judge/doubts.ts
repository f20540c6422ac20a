import querystring from 'node:querystring';
import type { RuleStatus } from '../simulator/faults/rule.ts';
import type { Attempt, Stray } from '../simulator/journal/attempt.ts';
import { looksLikeARefresh } from '../simulator/journal/describe.ts';
import type { TimelineEvent } from '../simulator/journal/timeline.ts';
import type { Break } from './break.ts';
import { type ClientRun, crashedAttempts, type History, isWhole } from './history.ts';
import type { MistakeName, Severity } from './mistakes.ts';
import { lateWork } from './questions/paid-once.ts';
import type { RowRecord } from './rows/record.ts';
import type { Row, Work } from './rows/row.ts';
import { isLate, isRightlyWaiting, stuckAttempt } from './run-endings.ts';
import { gotResult, wasRefused } from './what-client-knew.ts';

/** Why a run proves nothing, so that its verdict is at best inconclusive. */
export type Doubt =
  | { why: 'no-attempt' | 'never-released' | 'too-many-attempts' | 'kill-missed' | 'kill-late' | 'dropped' }
  | { why: 'no-results' | 'results-unread' }
  | { why: 'service-died' | 'never-ready' | 'out-of-time' | 'late'; run: ClientRun }
  | { why: 'new-refusal'; attempt: Attempt }
  | { why: 'crashed' | 'unfinished'; attempts: Attempt[] }
  | { why: 'late-work'; works: Work[] }
  | { why: 'rows-left' | 'may-be-waiting'; rows: Row[] }
  | { why: 'refresh-astray'; stray: Stray }
  | { why: 'unstaged'; sentence: string }
  | { why: 'unfired'; rules: RuleStatus[] };

/** Each of these says why a run did not end with its work done. */
const EXPLAIN_THE_END: MistakeName[] = [
  'never-retried',
  'abandoned',
  'result-lost',
  'body-changed',
  'key-reused',
  'no-timeout',
  'unbounded-retries',
  'not-recovered',
  'result-missing',
  'result-stale',
];

/** `breaks` include the waived ones, since those too can explain how a run ended. */
export function doubtsIn(record: RowRecord, breaks: (Break & { severity: Severity })[]): Doubt[] {
  const { history } = record;
  const { attempts, runs, dropped } = history;
  const died = runs.find(({ stoppedBy }) => stoppedBy === 'service-died');
  if (died) return [{ why: 'service-died', run: died }];
  const unready = runs.find(({ stoppedBy, neverReady }) => stoppedBy === 'time-limit' && neverReady);
  if (unready) return [{ why: 'never-ready', run: unready }];
  if (attempts.length === 0) return [{ why: 'no-attempt' }];
  if (runs.length > 0 && attempts.some(({ state }) => state === 'held')) return [{ why: 'never-released' }];

  const crashed = crashedAttempts(history);
  const unfinished = attempts.filter(({ state }) => state !== 'finished');
  const rules = unfiredRules(history);
  const errors = breaks.flatMap(({ mistake, severity }) => (severity === 'error' ? mistake : []));
  return [
    ...trialDoubts(record, errors),
    ...when(crashed.length > 0, { why: 'crashed', attempts: crashed }),
    ...when(unfinished.length > 0, { why: 'unfinished', attempts: unfinished }),
    ...when(dropped > 0, { why: 'dropped' }),
    ...when(rules.length > 0, { why: 'unfired', rules }),
    ...history.unstaged.map((sentence): Doubt => ({ why: 'unstaged', sentence })),
    ...when(history.needsResults && !history.results, { why: 'no-results' }),
  ];
}

function trialDoubts(record: RowRecord, errors: MistakeName[]): Doubt[] {
  const { history } = record;
  const { attempts, runs, baseline, events, results } = history;
  const has = (...names: MistakeName[]): boolean => names.some((name) => errors.includes(name));
  const landed = new Set(events.flatMap(({ kind, requestId }) => (kind === 'kill' ? requestId : [])));
  const outranItsKill = ({ effects, requestId }: Attempt): boolean =>
    effects.some(({ signal }) => signal) && !landed.has(requestId);
  const hasKillMissed = events.some((event) => missedTheCaller(event, history));
  const [stray] = baseline || runs.length === 0 ? [] : strayRefreshes(history);
  const late = lateWork(record);
  return [
    ...(has(...EXPLAIN_THE_END) ? [] : openEnding(record)),
    ...(has('body-changed', 'key-reused') ? [] : newRefusal(record)),
    ...when(!baseline && runs[0]?.stoppedBy === 'max-attempts', { why: 'too-many-attempts' }),
    ...when(hasKillMissed, { why: 'kill-missed' }),
    ...when(attempts.some(outranItsKill), { why: 'kill-late' }),
    ...(stray ? [{ why: 'refresh-astray', stray } as const] : []),
    ...when(late.length > 0, { why: 'late-work', works: late }),
    // A client that never got a result may not even have made its table.
    ...when(Boolean(results?.failure) && attempts.some(gotResult), { why: 'results-unread' }),
  ];
}

/** The run was stopped before the client was done, or has left rows that may be lost or only waiting. */
function openEnding({ history, lacks, isFinal }: RowRecord): Doubt[] {
  const { runs, baseline } = history;
  const run = runs.find(({ stoppedBy }) => stoppedBy === 'time-limit');
  if (run) return [{ why: isLate(run) && !stuckAttempt(run) ? 'late' : 'out-of-time', run }];
  if (!baseline || !isWhole(history) || isFinal || lacks.size === 0 || runs.some(isRightlyWaiting)) return [];
  return [{ why: runs.at(-1)?.stoppedBy === 'waiting' ? 'may-be-waiting' : 'rows-left', rows: [...lacks.keys()] }];
}

/** POSTs to a wrong path that look like a refresh or name a row. A client that ignores their 404s would pass untested. */
export function strayRefreshes({ strays, attempts }: History): Stray[] {
  const posts = strays.filter(({ method, reason }) => method === 'POST' && reason === 'wrong-path');
  const ids = new Set(posts.length > 0 ? attempts.flatMap(({ transactionId }) => transactionId ?? []) : []);
  const namesARow = ({ path }: Stray): boolean =>
    path.split(/[/:]/).some((part) => part.startsWith('enr_') || ids.has(querystring.unescape(part)));
  return posts.filter((stray) => looksLikeARefresh(stray) || namesARow(stray));
}

/** Noryo refused a request that it accepted in the baseline, so the two runs cannot be compared. */
function newRefusal({ history: { baseline, runs, attempts }, works }: RowRecord): Doubt[] {
  if (baseline?.some(wasRefused) !== false) return [];
  const hasFailed = runs.some(({ exitCode, isService }) => exitCode || isService);
  const left = works.flatMap(({ state, usual, attempts }) => (state === 'refused' && usual ? attempts : []));
  const attempt = (hasFailed ? attempts : left).find(isEarnedRefusal);
  return attempt ? [{ why: 'new-refusal', attempt }] : [];
}

/** The request itself caused the refusal, and no fault rule did. */
export function isEarnedRefusal(attempt: Attempt): boolean {
  return wasRefused(attempt) && !attempt.effects.some(({ effect }) => effect === 'refused');
}

/** A kill closes its victim's connections. If an answer held back until then still got through, another process made the call. */
export function missedTheCaller({ kind, requestId }: TimelineEvent, { attempts, killsReachCaller }: History): boolean {
  const struck = kind === 'kill' ? attempts.find((attempt) => attempt.requestId === requestId) : undefined;
  if (struck?.clientSaw?.outcome !== 'answer') return false;
  const wasKeptBack = struck.effects.some(
    ({ signal, delayMs, point }) => signal === 'SIGKILL' && (delayMs > 0 || point === 'engine'),
  );
  return wasKeptBack || killsReachCaller === false;
}

/** The rules that should have put the client to a test, and have not. */
export function unfiredRules({ rules, optionalRules, attempts }: History): RuleStatus[] {
  const [hit, noticed] = [new Set<string>(), new Set<string>()];
  for (const { effects } of rules.length > 0 ? attempts : []) {
    for (const { ruleId, reached } of effects) (reached ? noticed : hit).add(ruleId);
  }
  // A client that has been fixed may no longer make every call of a saved history.
  const hasHistoryStruck = rules.some(({ nth, fired }) => nth && fired > 0);
  return rules.filter(({ id, left, fired, probability, limit, nth }) => {
    if (nth && hasHistoryStruck) return false;
    if (optionalRules.includes(id) || limit !== undefined || (left === null && probability !== undefined)) return false;
    return (left ?? 0) > 0 || fired === 0 || (hit.has(id) && !noticed.has(id));
  });
}

/** `happy-path` ran to its end, and cannot serve as a baseline. */
export function isUnfitAsBaseline({ attempts, baseline, runs: [run] }: History): boolean {
  if (baseline || attempts.length === 0 || run?.stoppedBy !== null) return false;
  return Boolean(run.exitCode) || !attempts.some(gotResult);
}

function when(holds: boolean, doubt: Doubt): Doubt[] {
  return holds ? [doubt] : [];
}
