import querystring from 'node:querystring';
import type { RuleStatus } from '../faults/rule.ts';
import type { Attempt, Stray } from '../journal/attempt.ts';
import { looksLikeARefresh } from '../journal/describe.ts';
import type { TimelineEvent } from '../journal/timeline.ts';
import type { Break } from './break.ts';
import { type ClientRun, crashedAttempts, type History } from './history.ts';
import type { MistakeName, Question } from './mistakes.ts';
import { chanceToRetry } from './questions/finished.ts';
import { lateWork } from './questions/paid-once.ts';
import { crowdIn, MIN_CROWD } from './questions/protocol/pauses.ts';
import type { RowRecord } from './rows/record.ts';
import type { Row, Work } from './rows/row.ts';
import { isLate, stuckAttempt } from './run-endings.ts';
import { gotResult, wasRefused } from './what-client-knew.ts';

/** Why a run proves nothing, so that its verdict is at best inconclusive. */
export type Doubt =
  | { why: 'no-attempt' | 'never-released' | 'too-many-attempts' | 'kill-missed' | 'results-unread' | 'dropped' }
  | { why: 'service-died' | 'never-ready' | 'out-of-time' | 'late'; run: ClientRun }
  | { why: 'new-refusal'; run: ClientRun; attempt: Attempt }
  | { why: 'crashed' | 'unfinished'; attempts: Attempt[] }
  | { why: 'late-work'; works: Work[] }
  | { why: 'refresh-astray'; stray: Stray }
  | { why: 'unfired'; rules: RuleStatus[] };

/** What a run that is otherwise sound could not show. It fails nothing, and gets no tick. */
export type Gap = { question: Question } & (
  | { why: 'small-crowd'; count: number }
  | { why: 'rows-waiting' | 'retry-cut-short'; rows: Row[] }
);

const EXPLAIN_THE_LIMIT: MistakeName[] = [
  'no-timeout',
  'still-retrying',
  'not-recovered',
  'result-missing',
  'result-stale',
];

/** `breaks` include what is waived, which explains as much. */
export function doubtsIn(record: RowRecord, breaks: Break[]): Doubt[] {
  const { history } = record;
  const { attempts, runs, dropped } = history;
  // It need only have tried. A service may well refuse to run like that.
  if (history.isUntrusted && attempts.length + history.strays.length > 0) return [];
  const died = runs.find(({ stoppedBy }) => stoppedBy === 'service-died');
  if (died) return [{ why: 'service-died', run: died }];
  const unready = runs.find(({ stoppedBy, neverReady }) => stoppedBy === 'time-limit' && neverReady);
  if (unready) return [{ why: 'never-ready', run: unready }];
  if (attempts.length === 0) return [{ why: 'no-attempt' }];
  if (runs.length > 0 && attempts.some(({ state }) => state === 'held')) return [{ why: 'never-released' }];

  const crashed = crashedAttempts(history);
  const unfinished = attempts.filter(({ state }) => state !== 'finished');
  const rules = unfiredRules(history);
  return [
    ...trialDoubts(record, breaks),
    ...when(crashed.length > 0, { why: 'crashed', attempts: crashed }),
    ...when(unfinished.length > 0, { why: 'unfinished', attempts: unfinished }),
    ...when(dropped > 0, { why: 'dropped' }),
    ...when(rules.length > 0, { why: 'unfired', rules }),
  ];
}

function trialDoubts(record: RowRecord, breaks: Break[]): Doubt[] {
  const { history, rows, lacks } = record;
  const { runs, baseline, events, afterLifting } = history;
  const has = (...names: MistakeName[]): boolean => breaks.some(({ mistake }) => names.includes(mistake));
  const mayRunOn = has(...EXPLAIN_THE_LIMIT) || rows.some(({ block }) => block === 'postponed');
  const timed = afterLifting && isLate(afterLifting.run) && lacks.size > 0 ? [afterLifting.run] : runs;
  const whyOf = (run: ClientRun): 'late' | 'out-of-time' =>
    isLate(run) && !stuckAttempt(run) ? 'late' : 'out-of-time';
  const late = lateWork(record);
  // A client that stopped before its first result may not even have made its table.
  const isUnread =
    (record.later ?? record).history.results?.failure && [...lacks.values()].some((lack) => lack.isMissing);
  return [
    ...timed.flatMap((run) => when(run.stoppedBy === 'time-limit' && !mayRunOn, { why: whyOf(run), run })),
    ...(baseline?.some(wasRefused) !== false || has('body-changed', 'key-reused') ? [] : runs.flatMap(newRefusal)),
    ...when(!baseline && runs[0]?.stoppedBy === 'max-attempts', { why: 'too-many-attempts' }),
    ...when(
      events.some((event) => missedTheCaller(event, history)),
      { why: 'kill-missed' },
    ),
    ...(baseline || runs.length === 0 ? [] : strayRefreshes(history).slice(0, 1)).map(
      (stray): Doubt => ({ why: 'refresh-astray', stray }),
    ),
    ...when(late.length > 0, { why: 'late-work', works: late }),
    ...when(Boolean(isUnread), { why: 'results-unread' }),
  ];
}

/** A client that shrugs off the 404 would pass with its refreshes never tried. A path that names a row is taken for one too. */
export function strayRefreshes({ strays, attempts }: History): Stray[] {
  const posts = strays.filter(({ method, reason }) => method === 'POST' && reason === 'wrong-path');
  const ids = new Set(posts.length > 0 ? attempts.flatMap(({ transactionId }) => transactionId ?? []) : []);
  const namesARow = ({ path }: Stray): boolean =>
    path.split(/[/:]/).some((part) => part.startsWith('enr_') || ids.has(querystring.unescape(part)));
  return posts.filter((stray) => looksLikeARefresh(stray) || namesARow(stray));
}

/** The client failed over a refusal that no rule gave. */
function newRefusal(run: ClientRun): Doubt[] {
  const attempt = run.attempts.find(isEarnedRefusal);
  return attempt && (run.exitCode || run.isService) ? [{ why: 'new-refusal', run, attempt }] : [];
}

export function isEarnedRefusal(attempt: Attempt): boolean {
  return wasRefused(attempt) && !attempt.effects.some(({ effect }) => effect === 'refused');
}

/** A kill closes its victim's connections, so an answer that was kept until the victim had gone should have found none. */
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
  return rules.filter(({ id, left, fired, probability, limit }) => {
    if (optionalRules.includes(id) || limit !== undefined || (left === null && probability !== undefined)) return false;
    return (left ?? 0) > 0 || fired === 0 || (hit.has(id) && !noticed.has(id));
  });
}

export function gapsIn(record: RowRecord): Gap[] {
  const { rows, lacks, history, canJudgeRetries } = record;
  const crowd = crowdIn(record);
  const waiting = history.baseline ? [...lacks].flatMap(([row, { isFinal }]) => (isFinal ? [] : row)) : [];
  const hadChance = chanceToRetry(record);
  const wasCutShort = (row: Row, work: Work): boolean =>
    work.state === 'unconfirmed' && work.attempts.some(({ faults }) => faults.length > 0) && !hadChance(row, work);
  const cutShort = rows.filter(
    (row) => canJudgeRetries && !row.block && !lacks.has(row) && row.works.some((work) => wasCutShort(row, work)),
  );
  const count = crowd?.length ?? MIN_CROWD;
  return [
    ...when<Gap>(count < MIN_CROWD, { question: 'retriedProperly', why: 'small-crowd', count }),
    ...when<Gap>(waiting.length > 0, { question: 'finished', why: 'rows-waiting', rows: waiting }),
    ...when<Gap>(cutShort.length > 0, { question: 'finished', why: 'retry-cut-short', rows: cutShort }),
  ];
}

/** `happy-path` ran to its end, and cannot serve as a baseline. */
export function isUnfitAsBaseline({ attempts, baseline, runs: [run] }: History): boolean {
  if (baseline || attempts.length === 0 || run?.stoppedBy !== null) return false;
  return Boolean(run.exitCode) || !attempts.some(gotResult);
}

function when<Item = Doubt>(holds: boolean, item: NoInfer<Item>): Item[] {
  return holds ? [item] : [];
}
