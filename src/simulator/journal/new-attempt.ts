import { isoTime, wallMs } from '../../base/time/real-time.ts';
import type { Call } from '../../noryo/contract/call.ts';
import type { Attempt } from './attempt.ts';
import { keptHeaders, type ReceivedHeaders } from './headers.ts';

/** The journal's entry for a call that has just arrived. */
export function newAttempt(
  call: Call,
  headers: ReceivedHeaders,
  sequence: number,
  arrivedMs: number,
  clockMs: number,
): Attempt {
  return {
    sequence,
    requestId: call.requestId,
    workspace: call.scope.workspace,
    environment: call.scope.environment,
    time: isoTime(wallMs()),
    arrivedMs: rounded(arrivedMs),
    clockMs,
    route: call.route,
    path: call.path,
    key: call.key,
    enrichmentId: call.enrichmentId,
    transactionId: call.transactionId,
    descriptor: call.descriptor,
    headers: keptHeaders(headers),
    body: call.text,
    requestHash: call.requestHash,
    inputHash: call.inputHash,
    state: 'running',
    step: 'arrival',
    stepMs: { arrival: 0, waiting: 0, engine: 0, settlement: 0, delivery: 0 },
    faults: [],
    effects: [],
    clientSaw: null,
    noryoDid: null,
    units: 0,
  };
}

/** Two of the journal's times that are this close may have come in either order. */
export const ROUNDING_MS = 0.02;

/** The journal keeps its times to a hundredth of a millisecond. */
export function rounded(ms: number): number {
  return Math.round(ms * 100) / 100;
}
