import { once } from 'node:events';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { onTestFinished } from 'vitest';
import { CREATE } from './simulator.ts';

export function createRequest(key = 'k1') {
  const body = '{"descriptor":"CB MONOPRIX"}';
  return `POST ${CREATE} HTTP/1.1\r\nHost: localhost\r\nIdempotency-Key: ${key}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
}

/** A bare connection, through TLS if the URL says so. `ended` gives `closed` or the error's code. */
export function open({ url, ca }) {
  const { protocol, hostname: host, port } = new URL(url);
  const socket = (protocol === 'https:' ? connectTls : connect)({ host, port: Number(port), ca });
  onTestFinished(() => void socket.destroy());
  const connection = {
    socket,
    chunks: [],
    text: () => connection.chunks.join(''),
    ended: once(socket, 'close').then(
      () => 'closed',
      ({ code }) => code,
    ),
    async until(pattern) {
      while (!pattern.test(connection.text())) await once(socket, 'data');
      return connection.text();
    },
  };
  socket.setEncoding('utf8').on('data', (chunk) => connection.chunks.push(chunk));
  return connection;
}

/** A connection on which these bytes have been sent. */
export function sent(sim, text = createRequest()) {
  const connection = open(sim);
  connection.socket.write(text);
  return connection;
}
