import { parseDuration, SECOND_MS } from '../../../base/time/duration.ts';
import { defineFault } from '../fault.ts';

export const kill = defineFault({
  name: 'kill',
  point: 'delivery',
  summary: 'Kills the client. Only check and fuzz can.',
  options: { at: 'billed', signal: 'kill', after: undefined, alone: undefined },
  places: { engine: 'engine', billed: 'delivery', answered: 'delivery' },
  needsClient: true,
  effect({ at, signal, after, alone }, { hasResult }) {
    if (at !== 'engine' && !hasResult) return null;
    const sent = {
      signal: signal === 'term' ? 'SIGTERM' : 'SIGKILL',
      isAlone: alone,
      afterMs: parseDuration(after ?? '0s'),
    } as const;
    if (at === 'answered') return sent;
    // Whoever kills the client releases the attempt once the client is back.
    if (at === 'engine' && signal === 'kill') return { ...sent, hold: true };
    // Hold the answer back for a second. A caller that has outlived the signal then gets it.
    return { ...sent, delayMs: SECOND_MS };
  },
});
