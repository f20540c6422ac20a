import type { Statement } from './statements.ts';
import { redisCommands, sqlStatements, UNNAMED } from './statements.ts';

// The stores' wire protocols, as far as it takes to tell where a client's message ends and what it does.

export type ProtocolName = keyof typeof PROTOCOLS;

/** What a connection's earlier messages have left behind. */
export class Connection {
  readonly prepared = new Map<string, Statement[]>();
  /** By AMQP channel, the bytes that its message's body still lacks. */
  readonly bodyLeft = new Map<number, number>();
}

interface Protocol {
  /** The length of the first message, or NaN if that is not known yet. Whatever gets one answer is one message. */
  lengthOf(bytes: Buffer): number;
  /** A message may be cut short. */
  statementsIn(message: Buffer, connection: Connection): Statement[];
}

const MYSQL = { query: 0x03, prepare: 0x16, execute: 0x17 };
const AMQP_FRAME = { method: 1, header: 2, body: 3 };
const AMQP_METHODS: Record<string, string> = {
  '60.70': 'basic.get',
  '60.80': 'basic.ack',
  '60.90': 'basic.reject',
  '60.120': 'basic.nack',
  '90.20': 'tx.commit',
};
const MONGO_CHANGES =
  /^(insert|update|delete|findAndModify|bulkWrite|aggregate|(commit|abort)Transaction|create|createIndexes|drop)$/i;
const MONGO_READS =
  /^(hello|isMaster|ping|buildInfo|sasl\w+|find|getMore|count|distinct|list\w+|endSessions|killCursors)$/i;
/** The stages that make a pipeline write. Without one it is a read, as a count or a change stream is. */
const MONGO_OUTPUT = /\$(out|merge)\0/;

const named = (name: string): Statement => ({ verb: name, isChange: true, kind: name, label: `\`${name}\`` });
const uint = (bytes: Buffer, at: number, size: number, order: 'BE' | 'LE' = 'BE'): number =>
  at + size <= bytes.length ? bytes[`readUInt${order}`](at, size) : Number.NaN;

export const PROTOCOLS = {
  postgres: {
    lengthOf(bytes) {
      // Only the first messages of a connection have no type.
      if (bytes[0] === 0) return uint(bytes, 0, 4);
      for (let at = 0; ; ) {
        const isPart = 'PBDEC'.includes(String.fromCharCode(bytes[at] ?? 0));
        at += 1 + uint(bytes, at + 1, 4);
        if (!isPart || !(at <= bytes.length)) return at;
      }
    },
    statementsIn(bytes, { prepared }) {
      const statements: Statement[] = [];
      for (let at = 0; bytes[at] && at + 5 < bytes.length; at += 1 + uint(bytes, at + 1, 4)) {
        const type = String.fromCharCode(bytes[at] as number);
        const end = at + 1 + uint(bytes, at + 1, 4);
        const [first = '', second = ''] = bytes.toString('latin1', at + 5, end).split('\0', 2);
        if (type === 'P') prepared.set(first, sqlStatements(second));
        if (type === 'Q') statements.push(...sqlStatements(first));
        // A trace may end before the message that runs a long statement.
        const hidesRun = type === 'P' && end > bytes.length;
        if (type === 'B' || hidesRun) statements.push(...(prepared.get(hidesRun ? first : second) ?? [UNNAMED]));
      }
      return statements;
    },
  },
  mysql: {
    lengthOf: (bytes) => 4 + uint(bytes, 0, 3, 'LE'),
    statementsIn(bytes, { prepared }) {
      const command = bytes[3] === 0 ? bytes[4] : null;
      const sql = (): Statement[] => sqlStatements(bytes.toString('latin1', 5).replace(/^\0./s, ''));
      if (command === MYSQL.prepare) prepared.set('latest', sql());
      if (command !== MYSQL.execute) return command === MYSQL.query ? sql() : [];
      // The id is in an answer, which we do not read. Drivers run a statement as soon as they have prepared it.
      const id = bytes.toString('hex', 5, 9);
      if (!prepared.has(id)) prepared.set(id, prepared.get('latest') ?? [UNNAMED]);
      prepared.delete('latest');
      return prepared.get(id) ?? [];
    },
  },
  redis: {
    lengthOf(bytes) {
      let at = 0;
      const count = (): number => {
        const end = bytes.indexOf('\n', at);
        const found = Number(bytes.toString('latin1', at + 1, end));
        at = end < 0 ? bytes.length + 1 : end + 1;
        return end < 0 ? 0 : found || 0;
      };
      for (let words = count(); bytes[0] === 0x2a && words > 0 && at <= bytes.length; words -= 1) {
        const length = count();
        at += length + 2;
      }
      return at;
    },
    statementsIn: (bytes) => (bytes[0] === 0x2a ? redisCommands(bytes.toString('latin1')) : [UNNAMED]),
  },
  amqp: {
    lengthOf: (bytes) => (bytes[0] === 0x41 ? 8 : 8 + uint(bytes, 3, 4)),
    statementsIn(bytes, { bodyLeft }) {
      if (bytes[0] === AMQP_FRAME.method)
        return [AMQP_METHODS[`${uint(bytes, 7, 2)}.${uint(bytes, 9, 2)}`] ?? []].flat().map(named);
      if (bytes[0] !== AMQP_FRAME.header && bytes[0] !== AMQP_FRAME.body) return [];
      // The frames of several channels may alternate, so a publish is the frame that completes its body.
      const channel = uint(bytes, 1, 2);
      const left =
        bytes[0] === AMQP_FRAME.header ? uint(bytes, 13, 6) : (bodyLeft.get(channel) ?? 0) - uint(bytes, 3, 4);
      bodyLeft.set(channel, left);
      return left > 0 ? [] : [named('basic.publish')];
    },
  },
  mongodb: {
    lengthOf: (bytes) => uint(bytes, 0, 4, 'LE'),
    statementsIn(bytes) {
      const OP_QUERY = 2004;
      if (uint(bytes, 12, 4, 'LE') === OP_QUERY) return [];
      const [, command = '', collection] =
        /^(\w+)\0(?:.{4}([\w.-]{1,80})\0)?/s.exec(bytes.toString('latin1', 26, 200)) ?? [];
      if (MONGO_READS.test(command)) return [];
      if (command === 'aggregate' && !MONGO_OUTPUT.test(bytes.toString('latin1'))) return [];
      return [MONGO_CHANGES.test(command) ? named([command, collection ?? []].flat().join(' ')) : UNNAMED];
    },
  },
} satisfies Record<string, Protocol>;

/** What a MongoDB write has in common with the driver's own second try at it: its session, and its number there. */
export function retryMarkOf(message: Buffer): string | null {
  const text = message.toString('latin1');
  const [session, number] = [/lsid\0.{30}/s, /txnNumber\0.{8}/s].map((field) => field.exec(text)?.[0]);
  return session && number ? session + number : null;
}

/** By a message that only this protocol has. */
export function protocolOf(bytes: Buffer): ProtocolName | null {
  const start = bytes.toString('latin1', 0, 64);
  if (/^\*\d+\r\n\$/.test(start)) return 'redis';
  if (start.startsWith('AMQP')) return 'amqp';
  // A length, and then version 3 or a request for encryption.
  if (uint(bytes, 0, 2) === 0 && bytes.length >= 8 && [3, 1234].includes(uint(bytes, 4, 2))) return 'postgres';
  if (bytes.length > 16 && uint(bytes, 8, 4) === 0 && [2004, 2013].includes(uint(bytes, 12, 4, 'LE'))) return 'mongodb';
  if (bytes[3] === 0 && (bytes[4] === MYSQL.query || bytes[4] === MYSQL.prepare) && /^.{5}[a-z/]/is.test(start))
    return 'mysql';
  // A login has 23 bytes of filler, of which MariaDB uses the last 4.
  return bytes[3] === 1 && start.slice(13, 32) === '\0'.repeat(19) ? 'mysql' : null;
}

export function isTlsHello(bytes: Buffer): boolean {
  return bytes[0] === 0x16 && bytes[1] === 0x03 && bytes[5] === 0x01;
}
