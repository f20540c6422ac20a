import type { TimelineEvent } from '../../journal/timeline.ts';
import { groupBy } from '../../judge/operations.ts';

/** A request may arrive a little after its sender has died. */
const IN_FLIGHT_MS = 50;

/** One life of the process that calls Noryo. */
export interface ClientProcess {
  /** Such as `Process 2` or `Replica 1`. */
  name: string;
  replica: number;
  startMs: number;
  endMs: number;
  /** Its start, and its kill and exit if it had them. */
  events: TimelineEvent[];
}

/** In the order of their starts. Without events, as in a report, all that is known is that there was a client. */
export function processesOf(events: readonly TimelineEvent[]): ClientProcess[] {
  const caller = events.some(({ process }) => process === 'service') ? 'service' : 'command';
  const processes: ClientProcess[] = [];
  for (const event of events.filter(({ process }) => process === caller)) {
    const { kind, atMs, replica = 1 } = event;
    const latest = processes.findLast((process) => process.replica === replica);
    // After SIGTERM a process lives on, until it exits or its successor starts.
    const isEnd = kind === 'start' || kind === 'exit' || (event.signal === 'SIGKILL' && !event.isAlone);
    if (latest && isEnd) latest.endMs = Math.min(latest.endMs, atMs);
    if (kind === 'start') processes.push({ name: '', replica, startMs: atMs, endMs: Infinity, events: [event] });
    else latest?.events.push(event);
  }
  if (processes.length === 0) return [{ name: 'Client', replica: 1, startMs: -Infinity, endMs: Infinity, events: [] }];
  const replicas = groupBy(processes, ({ replica }) => String(replica));
  for (const lives of replicas.values()) {
    for (const [index, process] of lives.entries()) {
      if (replicas.size === 1) process.name = lives.length === 1 ? 'Client' : `Process ${index + 1}`;
      else process.name = `Replica ${process.replica}${lives.length === 1 ? '' : `.${index + 1}`}`;
    }
  }
  return processes;
}

/** Who may have sent a request. While two replicas run it may be either, unless the system has told which. */
export function possibleSenders(processes: ClientProcess[], arrivedMs: number, replica?: number): ClientProcess[] {
  const started = processes.filter((one) => one.startMs <= arrivedMs && one.replica === (replica ?? one.replica));
  const latest = [...new Map(started.map((process) => [process.replica, process])).values()];
  const running = latest.filter(({ endMs }) => arrivedMs < endMs + IN_FLIGHT_MS);
  return [running, latest].find(({ length }) => length > 0) ?? processes.slice(0, 1);
}
