import { createHash } from 'node:crypto';
import { peerPortOf } from '../socket-owner.ts';
import { FileWrites } from './file-writes.ts';
import { ServerWrites } from './server-writes.ts';
import type { Step, Write } from './step.ts';
import { WRITES } from './strace.ts';
import { readTraceLine, type Syscall, type Target } from './trace-line.ts';

/** Name lookups and logs. */
const SYSTEM_SOCKET = /^\/(dev\/log|(var\/)?run\/(nscd|systemd|dbus)\/)/;
const ID_LENGTH = 8;

/** Turns the lines of a trace, and what a relay has seen, into the client's steps. */
export class StepReader {
  readonly steps: Step[] = [];
  /** How many writes went to Noryo. */
  calls = 0;
  unreadableLines = 0;
  lines = 0;
  longestLine = 0;
  readonly #files: FileWrites;
  readonly #connections = new Map<string, ServerWrites>();
  readonly #peers = new Map<number, number>();
  readonly #numbers = new Map<string, number>();

  constructor(
    private readonly noryoPort: number,
    stateDir: string,
    /** Writes to these are told of by the relays themselves. */
    private readonly relayPorts: number[] = [],
  ) {
    this.#files = new FileWrites(stateDir);
  }

  /** Returns the step that this line completes, if it completes one. */
  read(line: string, service?: string): Step | null {
    const call = readTraceLine(line);
    if (call === 'unreadable') this.unreadableLines += 1;
    if (call === 'unreadable' || call === null) return null;
    this.lines += 1;
    this.longestLine = Math.max(this.longestLine, line.length);
    const write = this.#writeOf(call);
    return write && this.add(write, { service, thread: call.thread, afterCalls: this.calls });
  }

  add(write: Write, place: Pick<Step, 'service' | 'thread' | 'afterCalls'>): Step {
    const { service } = place;
    // The same statement is another step in another service.
    const idOf = (kind: string): string => hashOf(service ? `${service} ${kind}` : kind);
    const number = (this.#numbers.get(idOf(write.kind)) ?? 0) + 1;
    this.#numbers.set(idOf(write.kind), number);
    const step = {
      ...write,
      kind: idOf(write.kind),
      family: idOf(write.family === undefined ? write.kind : `family ${write.family}`),
      label: write.numbered ? write.label.replace('#', String(number)) : write.label,
      ...place,
    };
    this.steps.push(step);
    return step;
  }

  #writeOf(call: Syscall): Write | null {
    const { name, target, texts } = call;
    if (name === 'connect') {
      // Other local sockets, such as those that carry a process's output, were never connected to anything.
      const isServer = target.type === 'unix' && !SYSTEM_SOCKET.test(texts[0]?.toString() ?? '');
      if (isServer) this.#connections.set(target.inode, new ServerWrites('a local server'));
      return null;
    }
    if (!WRITES.includes(name) || target.type === 'file') return this.#files.read(call);
    const connection =
      target.type === 'unix'
        ? this.#connections.get(target.inode)
        : target.type === 'tcp'
          ? this.#connectionTo(target)
          : null;
    const write = connection ? connection.read(Buffer.concat(texts), call.isCut) : null;
    return write && connection?.protocol ? { ...write, toStore: 'direct' } : write;
  }

  /** Null for one whose writes are no steps of the trace. */
  #connectionTo({ localPort, peerPort: shown }: Extract<Target, { type: 'tcp' }>): ServerWrites | null {
    const peerPort = shown ?? peerPortOf(localPort) ?? this.#peers.get(localPort) ?? 0;
    this.#peers.set(localPort, peerPort);
    if (peerPort === this.noryoPort) this.calls += 1;
    if (peerPort === this.noryoPort || this.relayPorts.includes(peerPort)) return null;
    const ports = `${localPort} ${peerPort}`;
    const connection = this.#connections.get(ports) ?? new ServerWrites(peerPort ? `port ${peerPort}` : 'a server');
    this.#connections.set(ports, connection);
    return connection;
  }
}

function hashOf(kind: string): string {
  return createHash('sha256').update(kind).digest('hex').slice(0, ID_LENGTH);
}
