import { SECOND_MS } from '../../time/duration.ts';
import { defineFault, takes } from '../fault.ts';

export const kill = defineFault({
  name: 'kill',
  point: 'delivery',
  summary: 'Kills the client. Only check and fuzz can.',
  options: takes({ at: 'billed', signal: 'kill' }),
  places: { engine: 'engine', billed: 'delivery', answered: 'delivery' },
  needsClient: true,
  effect({ at, signal }, { hasResult }) {
    if (at !== 'engine' && !hasResult) return null;
    const sent = signal === 'term' ? 'SIGTERM' : 'SIGKILL';
    if (at === 'answered') return { signal: sent };
    // Whoever kills the client releases the attempt once the client is back.
    if (at === 'engine' && signal === 'kill') return { signal: sent, hold: true };
    // A caller that is still there a second after SIGTERM, or after SIGKILL has ended its victim, gets its answer.
    return { signal: sent, delayMs: SECOND_MS };
  },
});
