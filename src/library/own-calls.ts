// Fake timers can jump while a request or its answer is on the way, which would look like a pause of the client's.
// So an attempt from this process is timed as its client saw it.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { errorMonitor } from 'node:events';
import type { ClientRequest } from 'node:http';
import type { Socket } from 'node:net';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { rounded } from '../simulator/journal/new-attempt.ts';
import type { Simulation } from '../simulator/simulation.ts';
import { type Reading, readTestClock } from './test-clock.ts';

interface OwnCall {
  sent: Reading;
  /** When the answer's head came, and when the call failed. */
  ends: Reading[];
  attempt?: Attempt;
}

/** Only node:http's request is a `ClientRequest`. That of fetch serves as a key. */
interface Message {
  request: ClientRequest;
  socket?: Socket | null;
}

const LISTENERS = Object.entries({
  'undici:request:create': onSent,
  'undici:client:sendHeaders': onWritten,
  'undici:request:headers': onEnded,
  'undici:request:error': onEnded,
  'http.client.request.start': onHttpSent,
  'http.client.response.finish': onEnded,
}) as [string, (message: unknown) => void][];

// All simulators share one subscription, since each would otherwise add listeners to every request.
const simulations = new Set<Simulation>();
const byRequest = new WeakMap<object, OwnCall>();
const byPorts = new Map<string, OwnCall | undefined>();

/** Returns the function that stops it. */
export function timeOwnCalls(simulation: Simulation): () => void {
  const byAttempt = new WeakMap<Attempt, OwnCall | undefined>();
  simulation.events.on('moved', (attempt) => {
    if (!byAttempt.has(attempt)) byAttempt.set(attempt, retimeArrival(attempt, simulation));
    const call = byAttempt.get(attempt);
    if (call) retimeEnd(call);
  });
  if (simulations.size === 0) for (const [channel, listener] of LISTENERS) subscribe(channel, listener);
  simulations.add(simulation);
  return () => {
    if (!simulations.delete(simulation) || simulations.size > 0) return;
    for (const [channel, listener] of LISTENERS) unsubscribe(channel, listener);
    byPorts.clear();
  };
}

function onSent({ request }: Message): void {
  byRequest.set(request, { sent: readTestClock(), ends: [] });
}

function onWritten({ request, socket }: Message): void {
  byPorts.set(`${socket?.localPort} ${socket?.remotePort}`, byRequest.get(request));
}

function onEnded({ request }: Message): void {
  const call = byRequest.get(request);
  call?.ends.push(readTestClock());
  if (call) retimeEnd(call);
}

function onHttpSent({ request }: Message): void {
  const { socket } = request;
  onSent({ request });
  request.on(errorMonitor, () => onEnded({ request }));
  if (socket?.connecting) socket.once('connect', () => onWritten({ request, socket }));
  else onWritten({ request, socket });
}

function retimeArrival(attempt: Attempt, simulation: Simulation): OwnCall | undefined {
  const connection = simulation.connectionOf(attempt);
  const ports = connection ? `${connection.clientPort} ${connection.serverPort}` : '';
  const call = byPorts.get(ports);
  if (!call) return undefined;
  byPorts.delete(ports);
  attempt.arrivedMs = rounded(attempt.arrivedMs - (readTestClock().skippedMs - call.sent.skippedMs));
  return Object.assign(call, { attempt });
}

function retimeEnd({ sent, ends, attempt }: OwnCall): void {
  // A timeout may still fire on a call that got its answer.
  const ended = ends.at(attempt?.clientSaw?.outcome === 'answer' ? 0 : -1);
  if (ended && attempt?.clientSaw && readTestClock().skippedMs > sent.skippedMs)
    attempt.clientSaw.afterMs = Math.max(0, rounded(ended.timeMs - attempt.arrivedMs));
}
