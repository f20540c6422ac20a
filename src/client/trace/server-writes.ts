import { httpMessage, redisCommands, type Statement, sqlStatement } from './statements.ts';
import type { Write } from './step.ts';

const POSTGRES_VERSION = 3;
const MYSQL = { query: 0x03, prepare: 0x16 };

/** Tells what the writes on one connection amount to. It must be given all of them, in order. */
export class ServerWrites {
  #protocol: 'postgres' | 'known' | 'tls' | null = null;
  /** PostgreSQL's prepared statements, by name. */
  readonly #prepared = new Map<string, Statement>();
  /** The last statement that changed something, in a transaction that is still open. */
  #uncommitted: Statement | null = null;

  /** @param peer Such as `port 5432`. */
  constructor(private readonly peer: string) {}

  /** Null for a write that is no step. */
  read(bytes: Buffer): Write | null {
    if (bytes[0] === 0x16 && bytes[1] === 0x03 && this.#protocol === null) this.#protocol = 'tls';
    if (this.#protocol === 'tls') {
      // Only application data can hold a statement.
      return bytes[0] === 0x17
        ? { kind: 'encrypted', label: `encrypted write # to ${this.peer}`, numbered: 'opaque' }
        : null;
    }
    if (this.#protocol === null && bytes.length >= 8 && bytes.readUInt16BE(0) === 0) {
      // PostgreSQL begins with a length and then its version, or else with a request for encryption.
      if (bytes.readUInt16BE(4) === POSTGRES_VERSION) this.#protocol = 'postgres';
      if (this.#protocol || bytes.readUInt16BE(4) === 1234) return null;
    }
    if (this.#protocol === 'postgres') return this.#ofStatements(this.#postgresStatements(bytes));
    const text = bytes.toString('latin1');
    const isMysql = bytes[3] === 0 && (bytes[4] === MYSQL.query || bytes[4] === MYSQL.prepare);
    const statements = isMysql ? [sqlStatement(text.slice(5).replace(/^\0./s, '')) ?? []].flat() : redisCommands(text);
    const http = httpMessage(text);
    if (http || statements.length > 0) {
      this.#protocol = 'known';
      return http ?? this.#ofStatements(statements);
    }
    return this.#protocol
      ? { kind: 'more', label: `sending more to ${this.peer}` }
      : { kind: 'unknown', label: `write # to ${this.peer}`, numbered: 'opaque' };
  }

  /** Several statements in one write are one step, named for the first that changes something. */
  #ofStatements(all: Statement[]): Write | null {
    const statements = all.filter(({ verb }) => verb !== 'BEGIN' && verb !== 'START');
    const [first] = statements;
    if (!first) return null;
    const last = this.#uncommitted;
    const isEnd = ({ verb }: Statement): boolean => ['COMMIT', 'END', 'ROLLBACK', 'EXEC'].includes(verb);
    const change = statements.find(({ isChange }) => isChange);
    this.#uncommitted = statements.some(isEnd) ? null : (change ?? last);
    if (!change && last && isEnd(first)) {
      return {
        kind: `${first.kind} ${last.kind}`,
        family: `${first.verb} ${last.family}`,
        label: `${first.label} of ${last.label}`,
      };
    }
    const { family, label } = change ?? first;
    return { kind: [...new Set(statements.map(({ kind }) => kind))].slice(0, 3).join(), family, label };
  }

  /** Those that are run. A write that does not begin with a message of these types is the rest of a long one. */
  #postgresStatements(bytes: Buffer): Statement[] {
    const statements: Statement[] = [];
    for (let at = 0; at + 5 < bytes.length && bytes[at + 1] === 0; at += 1 + bytes.readUInt32BE(at + 1)) {
      const type = String.fromCharCode(bytes[at] as number);
      const [first = '', second = ''] = bytes.toString('latin1', at + 5).split('\0', 2);
      const parsed = type === 'P' && sqlStatement(second);
      if (parsed) this.#prepared.set(first, parsed);
      // A long statement may hide the message that runs it.
      const isCutShort = at + 1 + bytes.readUInt32BE(at + 1) > bytes.length;
      const run = type === 'Q' ? sqlStatement(first) : type === 'B' ? this.#prepared.get(second) : isCutShort && parsed;
      if (run) statements.push(run);
    }
    return statements;
  }
}
