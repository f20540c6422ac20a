import type { Socket } from 'node:net';
import { createServer } from 'node:tls';
import { after } from '../../../base/time/real-time.ts';
import type { ListenerOptions } from '../listener.ts';
import { TLS_HANDSHAKE } from '../unreadable-request.ts';
import type { Credentials } from './credentials.ts';

/** Node's longest. A handshake, like an idle connection, is never timed out. */
const NEVER_MS = 2 ** 31 - 1;
/** Between two looks at a socket whose client has stopped sending. */
const LOOK_MS = 500;

const LIKELY_CAUSES: [RegExp, string][] = [
  [/CERTIFICATE_EXPIRED/, 'the client took the certificate for expired; check its clock'],
  // Go and Java can send their alert in a form that OpenSSL fails to decrypt.
  [/UNKNOWN_CA|CERTIFICATE|DECRYPT|BAD_RECORD_MAC/, 'the client did not trust the certificate'],
  // Node's own client sends no alert.
  [/ECONNRESET|EPIPE|EOF/, 'the client hung up; it did not trust the certificate, or ran out of time'],
  [/PROTOCOL|VERSION/, 'the client offered no TLS version from 1.2 up'],
  [/CIPHER|SIGNATURE_ALGORITHM/, "the client offered no cipher that suits the certificate's key"],
];

export interface TlsFront {
  unwrap: ListenerOptions['unwrap'];
  /** For the connections that follow. */
  replaceCertificate(credentials: Credentials): void;
}

/** Serves TLS and plain HTTP on one port, telling them apart by the first byte. */
export function tlsOrPlain({ cert, key }: Credentials, onFailure: (cause: string) => void): TlsFront {
  const tls = createServer({ cert, key, handshakeTimeout: NEVER_MS });
  // A TLS socket does not say which socket it wraps, but the two have the same addresses.
  const handshakes = new Map<string, (socket: Socket) => void>();
  tls.on('secureConnection', (socket) => {
    const serve = handshakes.get(addressesOf(socket));
    if (serve) serve(socket);
    else socket.destroy();
  });
  tls.on('tlsClientError', ({ code = '' }: NodeJS.ErrnoException, socket) => {
    socket.destroy();
    onFailure(LIKELY_CAUSES.find(([sign]) => sign.test(code))?.[1] ?? `the client's TLS was not understood (${code})`);
  });

  const unwrap: TlsFront['unwrap'] = (raw, serve) => {
    const hangUp = (): void => void raw.destroy();
    raw.once('end', hangUp).once('data', (first: Buffer) => {
      raw.off('end', hangUp).pause().unshift(first);
      if (first[0] !== TLS_HANDSHAKE) {
        serve(raw);
        return void raw.resume();
      }
      const addresses = addressesOf(raw);
      handshakes.set(addresses, (socket) => {
        socket.allowHalfOpen = true;
        socket.once('end', () => destroyIfStuck(socket));
        serve(socket);
      });
      raw.once('close', () => handshakes.delete(addresses));
      // Until the handshake is over, a client that stops sending has left.
      raw.allowHalfOpen = false;
      tls.emit('connection', raw);
    });
  };
  return { unwrap, replaceCertificate: (next) => tls.setSecureContext({ cert: next.cert, key: next.key }) };
}

/** Under TLS, a write that meets a reset may neither end nor fail, and a socket that no longer reads would never notice. */
function destroyIfStuck(socket: Socket): void {
  let last = '';
  let cancelTimer = after(LOOK_MS, look);
  function look(): void {
    const now = `${socket.bytesWritten} ${socket.writableLength}`;
    if (socket.writableLength > 0 && now === last) return void socket.destroy();
    last = now;
    cancelTimer = after(LOOK_MS, look);
  }
  socket.once('close', () => cancelTimer());
}

function addressesOf({ remoteAddress, remotePort, localAddress }: Socket): string {
  return `${remoteAddress} ${remotePort} ${localAddress}`;
}
