import { mostTelling } from '../journal/printed.ts';
import type { TrialRecord } from './run.ts';

/** The lines that say most of why a trial went as it did, each under its name if more than one process has printed. */
export function outputOf({ printed, attempts, events }: TrialRecord, most: number): string[] {
  // That is seldom what came before its first fault.
  const troubleMs = Math.min(
    attempts.find(({ faults }) => faults.length > 0)?.arrivedMs ?? Number.POSITIVE_INFINITY,
    events.find(({ kind }) => kind === 'kill' || kind === 'pause')?.atMs ?? Number.POSITIVE_INFINITY,
  );
  const lines = mostTelling(printed, most, Number.isFinite(troubleMs) ? troubleMs : attempts[0]?.arrivedMs);
  const width = Math.max(0, ...lines.map(({ name }) => name.length));
  const isOneVoice = printed.every(({ name }) => name === printed[0]?.name && !name.startsWith('--'));
  return lines.map(({ name, text }) => (isOneVoice ? text : `${name.padEnd(width)} │ ${text}`));
}
