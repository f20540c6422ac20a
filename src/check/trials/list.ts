import { connectionRefused } from './connection-refused.ts';
import { emptyRefresh } from './empty-refresh.ts';
import { flaky } from './flaky.ts';
import { killed, killedAlone } from './killed.ts';
import { killedAtEveryWrite } from './killed-at-every-write.ts';
import { killedInBackoff } from './killed-in-backoff.ts';
import { killedTwice } from './killed-twice.ts';
import { lateRestart } from './late-restart.ts';
import { longWait } from './long-wait.ts';
import { midRunTrial } from './mid-run.ts';
import { oneRefused, partialResult } from './odd-rows.ts';
import { pausedReplica } from './paused-replica.ts';
import { reimport } from './reimport.ts';
import { stampede } from './stampede.ts';
import { thenRerun } from './then-rerun.ts';
import type { Sweep, Trial } from './trial.ts';
import { trickleBody } from './trickle-body.ts';
import { twoReplicas } from './two-replicas.ts';
import { untrustedCertificate } from './untrusted-certificate.ts';

export const outage = midRunTrial('outage');
export const blackout = midRunTrial('blackout');

/** The trials that follow `happy-path` in each suite. */
export const SUITES = {
  basic: {
    about: 'the retry loop',
    trials: [
      reimport,
      midRunTrial('engine-error'),
      midRunTrial('contention'),
      midRunTrial('unsettled-500'),
      midRunTrial('settled-500'),
      midRunTrial('drop-request'),
      midRunTrial('drop-response'),
      midRunTrial('cut-body'),
      midRunTrial('stall-body'),
      midRunTrial('hang'),
      midRunTrial('gateway-error'),
      midRunTrial('slow-engine'),
      midRunTrial('refusal'),
      outage,
      blackout,
    ],
  },
  recovery: {
    about: 'crashes, restarts and two replicas',
    trials: [
      killed('killed-mid-call', 'at=engine'),
      killed('killed-after-billing', 'at=billed'),
      killed('killed-after-answer', 'at=answered'),
      killedInBackoff,
      killedTwice,
      killedAlone,
      killed('terminated', 'at=billed,signal=term'),
      lateRestart,
      twoReplicas,
      pausedReplica,
      thenRerun('outage-then-rerun', 'engine-error'),
      thenRerun('blackout-then-rerun', 'drop-response'),
      thenRerun('refresh-blackout-then-rerun', 'drop-response', 'refresh'),
      emptyRefresh,
      oneRefused,
      partialResult,
    ],
  },
  network: {
    about: 'quotas, gateways and a closed port',
    trials: [
      flaky,
      midRunTrial('rate-limit', 'rate-limit:retryAfter=3s'),
      midRunTrial('retry-after-date', 'contention:retryAfter=3s,retryAfterAs=date'),
      longWait,
      midRunTrial('gateway-timeout', 'gateway-error:status=504'),
      midRunTrial('html-200', 'gateway-error:status=200'),
      trickleBody,
      connectionRefused,
      stampede,
      untrustedCertificate,
    ],
  },
  crash: { about: "a crash at each of the client's own writes", trials: [killedAtEveryWrite] },
} satisfies Record<string, { about: string; trials: (Trial | Sweep)[] }>;

export type SuiteName = keyof typeof SUITES;
export const SUITE_NAMES = Object.keys(SUITES) as SuiteName[];
