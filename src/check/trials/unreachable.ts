// Trials in which the client cannot connect when it starts, as in a deploy, until it exits or a little time has passed.

import { SECOND_MS } from '../../base/time/duration.ts';
import { mendedMs } from '../../judge/history.ts';
import { parseRule } from '../../simulator/faults/parse-rule.ts';
import type { Stage } from '../stage.ts';
import type { Trial } from './trial.ts';

export const connectionRefused: Trial = {
  name: 'connection-refused',
  about: 'The port is closed when the client starts, and opens a little later.',
  async play(stage) {
    await stage.prepare();
    stage.arm([parseRule('refuse-connections:for=1h')]);
    await stage.server.settled();
    await stage.run({ unreachableMs: afterStartUpMs(stage, 2 * SECOND_MS) });
  },
};

export const untrustedCertificate: Trial = {
  name: 'untrusted-certificate',
  about: "At first, the server's certificate is from an authority that the client does not know.",
  isUntrusted: true,
  skipReason: ({ isHttps }) => (isHttps ? null : 'it needs --https'),
  async play(stage) {
    await stage.run({ unreachableMs: afterStartUpMs(stage, 3 * SECOND_MS) });
    const history = stage.history();
    const hasCalled = history.attempts.some(({ arrivedMs }) => arrivedMs < mendedMs(history));
    if (hasCalled || history.strays.some(({ reason }) => reason === 'handshake-failed')) return;
    stage.unstaged.push('The client did not connect while the certificate was untrusted. Lower --jobs.');
  },
};

/** A client that is slow to start, and slower on a busy machine, must still meet the failure. */
function afterStartUpMs({ baseline }: Stage, forMs: number): number {
  return 2 * (baseline?.startUpMs ?? 0) + forMs;
}
