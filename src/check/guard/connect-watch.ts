import { BlockList, isIPv6 } from 'node:net';
import { signalProcess } from '../worker/process-table.ts';
import { CHOICES, findStrace, SHORT_LINE } from '../worker/trace/strace.ts';
import { Tracer } from '../worker/trace/tracer.ts';
import type { Place } from './reach.ts';

const DNS_PORTS = [53, 853];
/** strace prints this much before the call begins. A UDP socket sends nothing by connecting, and name look-ups use them. */
const CONNECT = /(\d+) +connect\(\d+<(?!UDP|PING)[^{]*\{sa_family=AF_INET6?, sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"/;

const familyOf = (host: string): 'ipv4' | 'ipv6' => (isIPv6(host) ? 'ipv6' : 'ipv4');

/**
 * Kills a process that connects to anywhere but `allowed`, and says where. Its thread is held in that call meanwhile,
 * so it can send nothing. Null where there is no strace that works.
 */
export async function watchConnections(
  allowed: Promise<Place[]>,
  onStop: (place: Place) => void,
): Promise<Tracer | null> {
  const { path: strace } = await findStrace();
  if (strace === undefined) return null;
  const places = (await allowed).map(({ host, port }) => {
    const addresses = new BlockList();
    if (host === '127.0.0.1') addresses.addSubnet('127.0.0.0', 8);
    else addresses.addAddress(host, familyOf(host));
    return { addresses, port };
  });
  const isAllowed = (host: string, port: number): boolean =>
    DNS_PORTS.includes(port) ||
    places.some((place) => (place.port ?? port) === port && place.addresses.check(host, familyOf(host)));

  function onLine(line: string): void {
    const [, thread, port, host] = CONNECT.exec(line) ?? [];
    if (!host || isAllowed(host, Number(port))) return;
    signalProcess(Number(thread), 'SIGKILL');
    onStop({ host: host.replace(/^::ffff:/, ''), port: Number(port) });
  }
  // A blocking connect to a host that does not answer would take minutes to end its line.
  return new Tracer({ strace, choice: CHOICES.connections, holdsLinesUpTo: SHORT_LINE, onLine, onPartialLine: onLine });
}
