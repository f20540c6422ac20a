import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Reach } from './reach.ts';
import { placeOf, placeText } from './reach.ts';

const REFUSAL =
  'HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\nnoryo-sim check keeps its client on this machine. See --reach.\n';
/** `CONNECT host:443`, or a request for a whole URL. */
const TARGET = /^(\w+) (?:(https?):\/\/(?:[^/\s]*@)?)?([^/?\s]+)/;

export interface RefusingProxy {
  /** Variables that send a client's HTTP here, on top of `env`. */
  variables(env: NodeJS.ProcessEnv): Record<string, string>;
  close(): void;
}

/** Not every library reads `no_proxy` alike, so what the client may reach is passed on. */
export async function startProxy(reach: Reach, onRefusal: (place: string) => void): Promise<RefusingProxy> {
  const sockets = new Set<Socket>();
  const kept = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  };
  const server = createServer((client) => {
    kept(client).once('data', (start: Buffer) => {
      const [, method, scheme, target = ''] = TARGET.exec(start.toString('latin1', 0, 2000)) ?? [];
      const named = placeOf(target);
      const place = named && { ...named, port: named.port ?? (scheme === 'http' ? 80 : 443) };
      if (!place || !reach.allows(place)) {
        if (place) onRefusal(placeText(place));
        return void client.end(REFUSAL);
      }
      const upstream = kept(connect(place)).on('error', () => client.destroy());
      client
        .on('close', () => upstream.destroy())
        .pipe(upstream)
        .pipe(client);
      if (method === 'CONNECT') upstream.on('connect', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      else upstream.write(start);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  // Some libraries fail on an IPv6 address in this list.
  const direct = reach.places.flatMap(({ host, port }) => (port || host.includes(':') ? [] : host));
  const url = `http://127.0.0.1:${port}`;
  const usual = Object.entries({ http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: direct.join() });
  const java = [
    ...['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`),
    `-Dhttp.nonProxyHosts=${direct.join('|')}`,
  ];
  return {
    variables: ({ JAVA_TOOL_OPTIONS = '' }) => ({
      ...Object.fromEntries(usual.flatMap(([name, value]) => [name, name.toUpperCase()].map((one) => [one, value]))),
      NODE_USE_ENV_PROXY: '1',
      JAVA_TOOL_OPTIONS: [JAVA_TOOL_OPTIONS, ...java].join(' ').trim(),
    }),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
