import { SECOND_MS } from '../../time/duration.ts';
import type { Trial } from './trial.ts';

/** The server's certificate is from an authority that the client does not know. It must send nothing. */
export const untrustedCertificate: Trial = {
  name: 'untrusted-certificate',
  isUntrusted: true,
  skipReason: ({ isHttps }) => (isHttps ? null : 'it needs --https'),
  play(stage) {
    stage.events.once('stray', () => stage.current?.noteFirstFault());
    return stage.run({ watchMs: 3 * SECOND_MS });
  },
};
