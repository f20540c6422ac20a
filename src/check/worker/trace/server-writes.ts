import type { ProtocolName } from './protocols.ts';
import { Connection, isTlsHello, PROTOCOLS, protocolOf } from './protocols.ts';
import type { Statement } from './statements.ts';
import { httpMessage, UNNAMED } from './statements.ts';
import type { Write } from './step.ts';

const TLS_DATA = 0x17;
const BEGINNINGS = ['BEGIN', 'START', 'MULTI'];
const ENDS = ['COMMIT', 'END', 'ROLLBACK', 'EXEC', 'DISCARD'];
/** TLS begins with one of a connection's first messages, or never. */
const OPENING_MESSAGES = 3;

/** Tells what a client's writes on one connection amount to. It must be given all of them, in order. */
export class ServerWrites {
  #isEncrypted = false;
  #isHttp = false;
  #count = 0;
  readonly #connection = new Connection();
  /** The last statement that changed something, in a transaction that is still open. */
  #uncommitted: Statement | null = null;
  /** Between Redis's MULTI and EXEC, a command is only queued. */
  #isQueueing = false;

  /** @param peer Such as `port 5432`. With no `protocol`, it is told by the bytes. */
  constructor(
    private readonly peer: string,
    public protocol: ProtocolName | null = null,
  ) {}

  /** The length of the first message, or more than there is if that is not whole yet. */
  lengthOf(bytes: Buffer): number {
    if (this.#isEncrypted || this.#beginsTls(bytes)) return bytes.length < 5 ? 5 : 5 + bytes.readUInt16BE(3);
    const length = this.protocol ? PROTOCOLS[this.protocol].lengthOf(bytes) : bytes.length;
    return Number.isNaN(length) ? bytes.length + 1 : Math.max(1, length);
  }

  /** Null for a write that is no step. Of one that `isCut`, a trace shows only the start. */
  read(bytes: Buffer, isCut = false): Write | null {
    this.#isEncrypted ||= this.#beginsTls(bytes);
    this.#count += 1;
    const unread: Write = { kind: 'unread', label: `write # to ${this.peer}`, numbered: 'opaque' };
    if (this.#isEncrypted) return bytes[0] === TLS_DATA ? { ...unread, label: `encrypted ${unread.label}` } : null;
    const http = this.protocol ? null : httpMessage(bytes.toString('latin1', 0, 2000));
    this.#isHttp ||= http !== null;
    if (!this.#isHttp) this.protocol ??= protocolOf(bytes);
    if (!this.protocol)
      return http ?? (this.#isHttp ? { kind: 'more', label: `sending more to ${this.peer}` } : unread);
    const statements: Statement[] = [];
    for (let at = 0, size = 0; at < bytes.length; at += size) {
      size = this.lengthOf(bytes.subarray(at));
      statements.push(...PROTOCOLS[this.protocol].statementsIn(bytes.subarray(at, at + size), this.#connection));
    }
    // What a trace has left out may have changed something.
    if (isCut && !statements.some(({ isChange }) => isChange)) statements.push(UNNAMED);
    return this.#ofStatements(statements);
  }

  #beginsTls(bytes: Buffer): boolean {
    return this.#count < OPENING_MESSAGES && isTlsHello(bytes);
  }

  /** Several statements in one write are one step, named for the first that changes something. A read is no step. */
  #ofStatements(statements: Statement[]): Write | null {
    const changes = statements.filter(({ isChange }) => isChange);
    const last = statements.some(({ verb }) => BEGINNINGS.includes(verb)) ? null : this.#uncommitted;
    const end = statements.find(({ verb }) => ENDS.includes(verb));
    const [change] = changes;
    this.#isQueueing = !end && (this.#isQueueing || statements.some(({ verb }) => verb === 'MULTI'));
    this.#uncommitted = end ? null : this.#isQueueing ? (last ?? change ?? null) : (change ?? last);
    if (this.#isQueueing) return null;
    if (change)
      return {
        kind: [...new Set(changes.map(({ kind }) => kind))].slice(0, 3).join(),
        family: change.family,
        label: change.label,
      };
    return end && last
      ? {
          kind: `${end.kind} ${last.kind}`,
          family: `${end.verb} ${last.family ?? last.kind}`,
          label: `${end.label} of ${last.label}`,
        }
      : null;
  }
}
