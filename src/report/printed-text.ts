import type { TrialResult } from '../check/run-trial.ts';
import { mostTelling, type PrintedLine } from '../journal/printed.ts';

const TAIL_LINES = 40;

type Printer = Pick<TrialResult, 'printed' | 'events'> & { attempts: readonly TrialResult['attempts'][number][] };

/** The last lines of the client's own processes, as the JSON has them. */
export function outputTail({ printed }: Pick<Printer, 'printed'>): string[] {
  return printed.flatMap(({ name, text }) => (name.startsWith('--') ? [] : text)).slice(-TAIL_LINES);
}

/** What says most of why a trial went as it did. That is seldom what came before its first fault. */
export function tellingLines({ printed, attempts, events }: Printer, most: number): PrintedLine[] {
  const troubleMs = Math.min(
    attempts.find(({ faults }) => faults.length > 0)?.arrivedMs ?? Number.POSITIVE_INFINITY,
    events.find(({ kind }) => kind === 'kill' || kind === 'pause')?.atMs ?? Number.POSITIVE_INFINITY,
  );
  return mostTelling(printed, most, Number.isFinite(troubleMs) ? troubleMs : attempts[0]?.arrivedMs);
}

/** Each under its name, if more than one process has printed. */
export function withNames(lines: PrintedLine[], { printed }: Pick<Printer, 'printed'>): string[] {
  const width = Math.max(0, ...lines.map(({ name }) => name.length));
  const isOneVoice = printed.every(({ name }) => name === printed[0]?.name && !name.startsWith('--'));
  return lines.map(({ name, text }) => (isOneVoice ? text : `${name.padEnd(width)} │ ${text}`));
}
