import { randomBytes } from 'node:crypto';
import { connect } from 'node:net';

export interface Load {
  /** The origin, on loopback. */
  url: string;
  /** Stops at whichever of these comes first. */
  seconds?: number;
  calls?: number;
  connections?: number;
}

export interface LoadResult {
  calls: number;
  perSecond: number;
}

/**
 * Keeps each connection busy with creates, each with a fresh random key and transaction id. Rejects on any status but 200.
 * It speaks HTTP on bare sockets, since on two cores a real client would be the bottleneck.
 */
export async function load({
  url,
  seconds = 600,
  calls = Number.POSITIVE_INFINITY,
  connections = 20,
}: Load): Promise<LoadResult> {
  const { hostname, port, host } = new URL(url);
  const startMs = performance.now();
  let sent = 0;

  const keepBusy = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const address = { host: hostname, port: Number(port) };
      const socket = connect(address, next).setNoDelay().setEncoding('latin1');
      let received = '';
      function next(): void {
        if (sent >= calls || performance.now() - startMs >= seconds * 1000) return void socket.end(resolve);
        sent += 1;
        socket.write(createRequest(host));
      }
      socket.on('data', (chunk) => {
        received += chunk;
        if (!isWholeAnswer(received)) return;
        if (!received.startsWith('HTTP/1.1 200')) return void socket.destroy(new Error(`not a 200:\n${received}`));
        received = '';
        next();
      });
      socket.on('error', reject).on('close', () => reject(new Error('the server closed a connection')));
    });

  await Promise.all(Array.from({ length: connections }, keepBusy));
  return { calls: sent, perSecond: sent / ((performance.now() - startMs) / 1000) };
}

const RUN = randomBytes(4).toString('hex');

/** Random in its leading characters, as a UUID is: ascending ids would flatter an index. */
export function freshIdentifier(): string {
  return `${Math.random().toString(16).slice(2)}-${Math.random().toString(16).slice(2)}-${RUN}`;
}

export function createBody(): string {
  return `{"descriptor":"SQ *BLUE BOTTLE 0421","amount":"4.50","currency":"USD","date":"2026-10-01","external_transaction_id":"${freshIdentifier()}"}`;
}

export function createRequest(host: string): string {
  const body = createBody();
  const headers = `Host: ${host}\r\nContent-Type: application/json\r\nIdempotency-Key: ${freshIdentifier()}\r\nContent-Length: ${body.length}`;
  return `POST /merchant/v1/enrichments HTTP/1.1\r\n${headers}\r\n\r\n${body}`;
}

function isWholeAnswer(text: string): boolean {
  const bodyStart = text.indexOf('\r\n\r\n') + 4;
  if (bodyStart < 4) return false;
  const length = /\r\ncontent-length: *(\d+)/i.exec(text)?.[1];
  return length === undefined ? text.endsWith('0\r\n\r\n') : text.length >= bodyStart + Number(length);
}

export function median(values: number[]): number {
  const sorted = values.toSorted((one, other) => one - other);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}
