import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { describeClientSaw } from '../../src/simulator/journal/describe.ts';
import { client, simulator } from '../support/simulator.ts';
import { createRequest, open, sent } from '../support/sockets.ts';

const WHOLE_RESULT = /^HTTP\/1.1 200 OK\r\n.*"units":1}$/s;

async function finished(sim) {
  await sim.report({ wait: '10s' });
  return sim.attempts();
}

describe.each([
  ['plain', false],
  ['TLS', true],
])('over %s', (_name, https) => {
  test.each([
    ['drop-request', 'ECONNRESET', /^$/],
    ['drop-response', 'ECONNRESET', /^$/],
    ['drop-response:close=clean', 'closed', /^$/],
    ['cut-body', 'closed', /^HTTP\/1.1 200.*"revision"(?!.*"units")/s],
  ])('%s ends the connection with %s', async (rule, ending, text) => {
    const connection = sent(
      await simulator({ https, faults: [rule] }),
      'GET /_sim/health HTTP/1.1\r\nHost: localhost\r\n\r\n',
    );
    // Node takes a reset for a clean end if it reads other bytes in the same turn, such as TLS's session tickets.
    await connection.until(/}$/);
    connection.chunks.length = 0;
    connection.socket.write(createRequest());
    expect(await connection.ended).toBe(ending);
    expect(connection.text()).toMatch(text);
  });

  test.each(['hang', 'stall-body', 'hold:at=delivery', 'slow-response:delay=1h', 'trickle-body:delay=1h'])(
    'a client that leaves under %s has given up',
    async (rule) => {
      const sim = await simulator({ https, faults: [rule] });
      const connection = sent(sim);
      if (rule.includes('body')) await connection.until(/\r\n\r\n/);
      await expect.poll(async () => (await sim.ledger()).units).toBe(1);
      connection.socket.destroy();
      expect(await finished(sim)).toMatchObject([{ state: 'finished', clientSaw: { outcome: 'gave-up' } }]);
    },
  );

  test('a held attempt is answered on release', async () => {
    const sim = await simulator({ https });
    const hold = await sim.inject('hold');
    const connection = sent(sim);
    await sim.waitForAttempts(1);
    await hold.release();
    expect(await connection.until(/}$/)).toMatch(/^HTTP\/1.1 200/);
  });

  test('trickle-body sends the whole answer in pieces, and is answered with its last byte', async () => {
    const sim = await simulator({ https, faults: ['trickle-body:delay=200ms'] });
    const connection = sent(sim);
    await connection.until(WHOLE_RESULT);
    const [attempt] = await finished(sim);
    expect(connection.chunks.length).toBeGreaterThan(1);
    expect(attempt.effects).toMatchObject([{ effect: 'delayed', delayMs: 200 }]);
    expect(attempt.clientSaw).toMatchObject({ outcome: 'answer', body: attempt.noryoDid.response });
    expect(attempt.clientSaw.afterMs).toBeGreaterThanOrEqual(200);
  });

  test.each([[[]], [['slow-engine:delay=60ms']], [['slow-response:delay=60ms']], [['trickle-body:delay=60ms']]])(
    'a client that half-closes gets its answer under %j',
    async (faults) => {
      const sim = await simulator({ https, faults });
      const connection = open(sim);
      connection.socket.end(createRequest());
      expect(await connection.ended).toBe('closed');
      expect(connection.text()).toMatch(WHOLE_RESULT);
      expect((await finished(sim)).map(describeClientSaw)).toEqual(['200 OK']);
    },
  );

  test('pipelined requests are answered in order', async () => {
    const sim = await simulator({ https, faults: ['slow-engine:delay=20ms'] });
    await sent(sim, createRequest('a') + createRequest('b')).until(/200 OK.*200 OK.*}$/s);
    expect((await finished(sim)).map(({ key }) => key)).toEqual(['a', 'b']);
  });

  test.each(['hang', 'drop-response', 'drop-response:close=clean'])(
    'a request pipelined behind %s is neither billed nor said to be answered',
    async (rule) => {
      const sim = await simulator({ https, faults: [rule] });
      const connection = sent(sim, createRequest('a') + createRequest('b'));
      await sim.waitForAttempts(1);
      connection.socket.destroy();
      expect(await finished(sim)).toMatchObject([{ key: 'a', state: 'finished', clientSaw: { status: null } }]);
      expect((await sim.ledger()).units).toBe(1);
    },
  );

  test('a control character in a key is invalid_idempotency_key', async () => {
    const sim = await simulator({ https });
    expect(await sent(sim, createRequest('a\x01b')).until(/}$/)).toMatch(/^HTTP\/1.1 400.*invalid_idempotency_key/s);
    expect((await sim.journal()).strays).toMatchObject([{ reason: 'unreadable-request' }]);
    expect(await sent(sim, 'nonsense\r\n\r\n').until(/\r\n\r\n/)).toMatch(/^HTTP\/1.1 400/);
  });

  test('stall-connection answers nothing on one new connection, whichever workspace armed it', async () => {
    const sim = await simulator({ https });
    const rule = await sim.workspace('other').inject('stall-connection');
    const stalled = sent(sim);
    await expect.poll(rule.fired).toBe(1);
    await sent(sim, createRequest('second')).until(WHOLE_RESULT);
    expect(stalled.socket.bytesRead).toBe(0);
    expect((await sim.attempts()).map(({ key }) => key)).toEqual(['second']);
  });

  test('refuse-connections closes the port and idle connections, and lets an answer under way finish', async () => {
    const sim = await simulator({ https });
    const idle = sent(sim, createRequest('idle'));
    await idle.until(WHOLE_RESULT);
    const hold = await sim.inject('hold');
    const busy = sent(sim, createRequest('busy'));
    await sim.waitForAttempts(2);
    const rule = await sim.inject('refuse-connections', { for: '1h' });
    expect(await open(sim).ended).toBe('ECONNREFUSED');
    await idle.ended;
    await hold.release();
    await busy.ended;
    expect(busy.text()).toMatch(WHOLE_RESULT);
    await rule.remove();
    await sent(sim).until(WHOLE_RESULT);
  });

  test('both ports refuse a web page and a foreign Host', async () => {
    const sim = await simulator({ https, controlPort: 0 });
    for (const url of [sim.url, sim.controlUrl.replace('http:', new URL(sim.url).protocol)]) {
      const statusWith = async (headers) =>
        (await sent({ url, ca: sim.ca }, `GET /_sim/clock HTTP/1.1\r\n${headers}\r\n\r\n`).until(/}$/)).slice(9, 12);
      expect(await statusWith('Host: localhost')).toBe('200');
      expect(await statusWith('Host: localhost\r\nOrigin: http://page.test')).toBe('403');
      expect(await statusWith('Host: page.test')).toBe('403');
    }
  });
});

test('a TLS port answers plain HTTP too', async () => {
  const sim = await simulator({ https: true });
  expect(sim.url).toMatch(/^https:/);
  expect((await client({ url: sim.url.replace('https', 'http') }).create({ key: 'k' })).status).toBe(200);
});

test.each([
  [true, /did not trust the certificate/],
  [false, /runs without --https/],
])('with https %s, a failed handshake is logged with its cause', async (https, cause) => {
  const sim = await simulator({ https });
  await once(open({ url: sim.url.replace('http:', 'https:') }).socket, 'error');
  await expect
    .poll(async () => (await sim.journal()).strays)
    .toMatchObject([{ reason: 'handshake-failed', cause: expect.stringMatching(cause) }]);
});

test('a 401 names its scheme, and HEAD works on a control route', async () => {
  const sim = await simulator();
  const refused = await sim.create({ key: 'k', credential: 'sim_wrong' });
  expect(refused).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
  const head = await sent(sim, 'HEAD /_sim/ledger HTTP/1.1\r\nHost: localhost\r\n\r\n').until(/\r\n\r\n$/);
  expect(head).toMatch(/^HTTP\/1.1 200/);
});
