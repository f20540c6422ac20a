import { STATUS_CODES } from 'node:http';
import { printable } from '../../base/input/printable.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { Attempt, Stray } from './attempt.ts';

/** Shorter durations are not mentioned. */
const NOTABLE_MS = 250;

/** What the client saw, in a few words: `500 internal_error`, `200 replayed`, `gave up after 2.0s`. */
export function describeClientSaw({ clientSaw: saw, state, effects }: Attempt): string {
  if (saw === null) return state === 'hung' ? 'silence…' : 'waiting…';
  if (saw.outcome === 'gave-up' && effects.some(({ effect }) => effect === 'killed')) return 'nothing: killed';
  if (saw.outcome === 'gave-up') return `gave up after ${formatDuration(saw.afterMs)}`;
  if (saw.outcome !== 'answer') return saw.status === null ? `connection ${saw.outcome}` : `${saw.status}, body cut`;
  if (saw.code !== null || saw.fromGateway) return `${saw.status} ${saw.code ?? 'from a proxy'}`;
  if (saw.replayed || saw.deduplicated) return `${saw.status} ${saw.replayed ? 'replayed' : 'deduplicated'}`;
  return `${saw.status} ${STATUS_CODES[String(saw.status)]}`;
}

/** The result's body, as it would have been sent, if the client did not get all of it. */
export function unseenResult({ noryoDid, clientSaw }: Attempt): string {
  const response = noryoDid?.wireResponse ?? noryoDid?.response ?? '';
  return response === clientSaw?.body ? '' : response;
}

/** The id of the result that it asked for, or was given. */
export function resultIdOf({ enrichmentId, noryoDid }: Attempt): string | null {
  return enrichmentId ?? /^\{"id":"(\w+)"/.exec(noryoDid?.response ?? '')?.[1] ?? null;
}

const UNSETTLED = {
  refused: 'refused',
  failed: 'not settled',
  dropped: 'not processed',
  cut: 'cut short',
  crashed: 'simulator error',
};

/** What Noryo did, in a few words: `settled`, `settled at 3.0s`, `not settled`, `held at engine`. */
export function describeNoryoDid({ noryoDid: did, state, step, effects }: Attempt): string {
  if (did === null) {
    if (state === 'waiting') return 'awaits its key';
    return state === 'held' ? `held at ${step}` : `in ${step}…`;
  }
  if (did.outcome === 'refused' && effects.some(({ effect }) => effect === 'refused')) return 'injected refusal';
  if (did.outcome in UNSETTLED) return UNSETTLED[did.outcome as keyof typeof UNSETTLED];
  if (state === 'held') return `${did.outcome}, held`;
  return did.afterMs >= NOTABLE_MS ? `${did.outcome} at ${formatDuration(did.afterMs)}` : did.outcome;
}

export function describeStray(stray: Stray): string {
  const { method, path, reason, cause } = stray;
  if (cause) return `${reason === 'handshake-failed' ? 'TLS handshake failed' : 'Unreadable request'}: ${cause}`;
  const hint = looksLikeARefresh(stray) ? ` (the refresh's path is our guess: see noryo-sim wire)` : '';
  return `${method} ${printable(path)}: ${reason.replaceAll('-', ' ')}${hint}`;
}

/** Whether a wrong path has a word such as `refresh`, or continues after a result's or a transaction's id. */
export function looksLikeARefresh({ method, path, reason }: Stray): boolean {
  const isAlike = /refresh|recalc|reprocess|re-?(enrich|resolve)|\/(enrichment|transaction)s\/[^/]+\/[^/]/i.test(path);
  return reason === 'wrong-path' && method === 'POST' && isAlike;
}

/** The local time of day, as `12:00:09`. */
export function timeOfDay(moment: number | string): string {
  return new Date(moment).toTimeString().slice(0, 8);
}

/** `5xx` for `503 busy`, so that a filter can ask for it. */
export function statusClass(clientSaw: string): string {
  return /^\d{3}/.test(clientSaw) ? `${clientSaw[0]}xx` : '';
}
