import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { startProxy } from '../../src/check/guard/proxy.ts';
import { placeOf, Reach } from '../../src/check/guard/reach.ts';

const reach = new Reach(
  ['Cache.test', 'mail.test:25', 'https://hooks.test/a', '[2001:db8::1]:80'],
  {
    DB: 'jdbc:postgresql://me:p@ss@db.test:{port}/app',
    MONGO: 'mongodb://one.test:1,two.test:2/app',
    HTTPS_PROXY: 'http://proxy.test:3128',
    HOST: 'bare.test',
  },
  '127.0.0.1',
);

test.each([
  ...['localhost:1', '127.9.9.9:1', '[::1]:1', 'cache.test:1', 'mail.test:25', 'hooks.test:443'].map((one) => [
    one,
    true,
  ]),
  ...['[2001:db8::1]:80', 'db.test:5432', 'two.test:2'].map((one) => [one, true]),
  ...['mail.test:26', 'proxy.test:3128', 'bare.test:1', 'me:1', '127.0.0.1.test:1', '192.0.2.1:80'].map((one) => [
    one,
    false,
  ]),
])('%s may be reached: %s', (place, isAllowed) => {
  expect(reach.allows(placeOf(place))).toBe(isAllowed);
});

test('--reach takes any, and refuses what is no host', () => {
  expect([reach.isAny, new Reach(['ANY'], {}, '127.0.0.1').isAny]).toEqual([false, true]);
  for (const typed of ['*.test', 'a:b', 'a:70000']) expect(() => new Reach([typed], {}, '')).toThrow('is no host');
});

test('the proxy passes on what may be reached, and refuses and names the rest', async () => {
  const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const refused = [];
  // Only this test's own server is ever named, so nothing else is called even if the proxy is wrong.
  const narrow = { places: [], allows: ({ host }) => host === '127.0.0.1' };
  const proxy = await startProxy(narrow, (place) => refused.push(place));
  onTestFinished(() => [proxy.close(), server.close()]);
  const { port } = new URL(proxy.variables({}).HTTPS_PROXY);
  const statuses = [];
  for (const host of ['127.0.0.1', 'localhost'].map((name) => `${name}:${server.address().port}`)) {
    for (const [method, path, event] of [
      ['GET', `http://${host}/a`, 'response'],
      ['CONNECT', host, 'connect'],
    ]) {
      const [answer] = await once(request({ host: '127.0.0.1', port, method, path, agent: false }).end(), event);
      statuses.push(answer.statusCode);
    }
  }
  expect([statuses, refused]).toEqual([[200, 200, 403, 403], Array(2).fill(`localhost:${server.address().port}`)]);
});
