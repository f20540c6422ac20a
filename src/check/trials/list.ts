import { BASIC, blackout, outage } from './basic.ts';
import { diskFull } from './disk-full.ts';
import { killedAtEveryWrite } from './killed-at-every-write.ts';
import { NETWORK } from './network.ts';
import { RECOVERY } from './recovery.ts';
import { storeDown, writeRefused, writeUnconfirmed } from './store.ts';
import type { Sweep, Trial } from './trial.ts';

/** The trials that follow `happy-path` in each suite. */
export const SUITES = {
  basic: { about: 'the retry loop', trials: BASIC },
  recovery: {
    about: 'crashes, restarts and two replicas',
    trials: [outage, blackout, ...RECOVERY.map((trial) => ({ ...trial, needsResults: true }))],
  },
  network: { about: 'quotas, gateways and a closed port', trials: NETWORK },
  crash: { about: "a crash at each of the client's own writes", trials: [killedAtEveryWrite] },
  store: {
    about: "failures of the client's own database and disk",
    trials: [writeRefused, writeUnconfirmed, storeDown, diskFull],
  },
} satisfies Record<string, { about: string; trials: (Trial | Sweep)[] }>;

export type SuiteName = keyof typeof SUITES;
export const SUITE_NAMES = Object.keys(SUITES) as SuiteName[];
