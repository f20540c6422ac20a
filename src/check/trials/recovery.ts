import { HOUR_MS } from '../../base/time/duration.ts';
import { killedInBackoff } from './killed-in-backoff.ts';
import { killedTwice } from './killed-twice.ts';
import { oneRefused, oneStuck, partialResult } from './odd-rows.ts';
import { pausedReplica } from './paused-replica.ts';
import type { Sweep } from './trial.ts';
import { type Trial, whyNoRefresh } from './trial.ts';
import { twoReplicas } from './two-replicas.ts';
import { emptyRefresh, partialRefresh } from './weak-refresh.ts';

/** Kill only during new work. A restarted client may replay what it has done, and a kill there could lose nothing. */
const plan: Trial['plan'] = { mayKill: ({ step, units }) => step === 'engine' || units > 0 };

export const RECOVERY: (Trial | Sweep)[] = [
  {
    name: 'killed-mid-call',
    about: 'The client is killed while Noryo is still working on its call, and is started again.',
    rule: 'kill:at=engine',
    plan,
  },
  {
    name: 'killed-late',
    about: 'The client is killed a second into a slow call, and is started again.',
    rule: 'kill:at=engine,after=1s',
    plan,
  },
  {
    name: 'killed-after-billing',
    about: 'The client is killed once its call is billed, before the answer, and is started again.',
    rule: 'kill:at=billed',
    plan,
  },
  {
    name: 'killed-after-answer',
    about: 'The client is killed just as its answer is sent, and is started again.',
    rule: 'kill:at=answered',
    plan,
  },
  killedInBackoff,
  killedTwice,
  {
    name: 'killed-alone',
    about: 'Only the child process that made a call is killed, as when it runs out of memory.',
    rule: 'kill:alone=true',
    plan,
    needsCaller: true,
    skipReason: ({ callerPlace }) => (callerPlace === 'leader' ? 'the client calls from its main process' : null),
  },
  {
    name: 'terminated',
    about: 'The client gets SIGTERM during a call, as in a deploy, and is started again.',
    rule: 'kill:at=billed,signal=term',
    plan,
  },
  {
    name: 'late-restart',
    about: 'The client is killed once its call is billed, and is started again after its keys have expired.',
    rule: 'kill:at=billed',
    among: 'create',
    play: (stage) => stage.run({ beforeRestart: () => stage.advanceClock(25 * HOUR_MS) }),
  },
  twoReplicas,
  pausedReplica,
  {
    name: 'refresh-blackout-then-rerun',
    about: 'Every refresh loses its answer until the client gives up. Then the API works again.',
    rule: 'drop-response:times=always',
    among: 'refresh',
    skipReason: whyNoRefresh,
  },
  emptyRefresh,
  partialRefresh,
  oneRefused,
  oneStuck,
  partialResult,
];
