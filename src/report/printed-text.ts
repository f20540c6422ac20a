import { mostTelling } from '../simulator/journal/printed.ts';
import type { TrialRecord } from './run.ts';

/** The output that best explains a trial. If several processes printed, each line starts with the process's name. */
export function outputOf({ printed, attempts, events }: TrialRecord, most: number): string[] {
  // Output from before the first fault or kill seldom explains anything.
  const troubleMs = Math.min(
    attempts.find(({ faults }) => faults.length > 0)?.arrivedMs ?? Number.POSITIVE_INFINITY,
    events.find(({ kind }) => kind === 'kill' || kind === 'pause')?.atMs ?? Number.POSITIVE_INFINITY,
  );
  const lines = mostTelling(printed, most, Number.isFinite(troubleMs) ? troubleMs : attempts[0]?.arrivedMs);
  const width = Math.max(0, ...lines.map(({ name }) => name.length));
  const isOneVoice = printed.every(({ name }) => name === printed[0]?.name && !name.startsWith('--'));
  return lines.map(({ name, text }) => (isOneVoice ? text : `${name.padEnd(width)} │ ${text}`));
}
