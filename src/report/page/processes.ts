import { groupBy } from '../../base/common/lists.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { TimelineEvent } from '../../simulator/journal/timeline.ts';

/** A request may arrive a little after its sender has died. */
const IN_FLIGHT_MS = 50;

/** One life of a process that may call Noryo. */
export interface ClientProcess {
  /** Such as `Process 2`, `Replica 1` or `worker`. */
  name: string;
  replica: number;
  service?: string;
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
    const { kind, atMs, replica = 1, service } = event;
    const latest = processes.findLast((process) => process.replica === replica && process.service === service);
    // After SIGTERM a process lives on, until it exits or its successor starts.
    const isEnd = kind === 'start' || kind === 'exit' || (event.signal === 'SIGKILL' && !event.isAlone);
    if (latest && isEnd) latest.endMs = Math.min(latest.endMs, atMs);
    if (kind === 'start')
      processes.push({ name: '', replica, service, startMs: atMs, endMs: Infinity, events: [event] });
    else latest?.events.push(event);
  }
  if (processes.length === 0) return [{ name: 'Client', replica: 1, startMs: -Infinity, endMs: Infinity, events: [] }];
  const hasReplicas = processes.some(({ replica }) => replica > 1);
  for (const lives of groupBy(processes, slotOf).values()) {
    for (const [index, process] of lives.entries()) {
      const numbers = [...(hasReplicas ? [process.replica] : []), ...(lives.length > 1 ? [index + 1] : [])].join('.');
      const kind = process.service ?? (hasReplicas ? 'Replica' : numbers ? 'Process' : 'Client');
      process.name = `${kind} ${numbers}`.trimEnd();
    }
  }
  return processes;
}

/** Who may have sent a request. While several processes run it may be any, unless the system has told which. */
export function possibleSenders(processes: ClientProcess[], { arrivedMs, replica, service }: Attempt): ClientProcess[] {
  const started = processes.filter(
    (one) =>
      one.startMs <= arrivedMs && one.replica === (replica ?? one.replica) && one.service === (service ?? one.service),
  );
  const latest = [...new Map(started.map((process) => [slotOf(process), process])).values()];
  const running = latest.filter(({ endMs }) => arrivedMs < endMs + IN_FLIGHT_MS);
  return [running, latest].find(({ length }) => length > 0) ?? processes.slice(0, 1);
}

/** The same for every life of one process. */
function slotOf({ replica, service }: ClientProcess): string {
  return `${service} ${replica}`;
}
