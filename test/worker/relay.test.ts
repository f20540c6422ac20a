import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Relay } from '../../src/check/worker/relay/relay.ts';
import { storesIn } from '../../src/check/worker/relay/store-url.ts';

test.each([
  [
    'postgresql+psycopg://u:p%40@db:6543/app?sslmode=disable',
    'postgresql+psycopg://u:p%40@127.0.0.1:9/app?sslmode=disable',
    6543,
  ],
  ['jdbc:postgresql://db/app?user=u', 'jdbc:postgresql://127.0.0.1:9/app?user=u', 5432],
  ['mysql2://root@[::1]/app', 'mysql2://root@127.0.0.1:9/app', 3306],
  ['REDIS://:a@b@cache/3', 'REDIS://:a@b@127.0.0.1:9/3', 6379],
  ['rediss://localhost:6380', 'rediss://localhost:9', 6380],
  ['amqp://guest:guest@mq//', 'amqp://guest:guest@127.0.0.1:9//', 5672],
  ['mongodb://db', 'mongodb://127.0.0.1:9/?directConnection=true', 27_017],
  [
    'mongodb://db/app?replicaSet=rs0&w=1&directconnection=false&compressors=zlib',
    'mongodb://127.0.0.1:9/app?w=1&directConnection=true',
    27_017,
  ],
])('%s is relayed as %s', (url, relayed, port) => {
  const [store] = storesIn({ URL: url }).stores;
  expect([store.urlFor(9), store.address.port]).toEqual([relayed, port]);
});

test.each([
  'mongodb+srv://u:hunter2@db',
  'mongodb://u:hunter2@a,b/app?replicaSet=rs0',
  'postgres://u:hunter2@a,b/app',
  'rediss://:hunter2@cache',
  'redis+socket:///hunter2',
  'redis://:hunter2@a:0',
])('%s cannot be relayed, and is not quoted', (url) =>
  expect(storesIn({ URL: url, OTHER: 'https://a' })).toEqual({
    stores: [],
    problems: [expect.not.stringContaining('hunter2')],
  }),
);

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));
function uint(value, size, order = 'BE') {
  const buffer = Buffer.alloc(size);
  buffer[`writeUInt${order}`](value, 0, size);
  return buffer;
}
const pg = (type, body) => bytes(type, uint(4 + body.length, 4), body);
const pgStart = bytes(uint(9, 4), [0, 3, 0, 0, 0]);
const my = (body) => bytes(uint(body.length, 3, 'LE'), [0], body);
const resp = (...words) => `*${words.length}\r\n${words.map((word) => `$${word.length}\r\n${word}\r\n`).join('')}`;
const frame = (type, body, channel = 1) => bytes([type, 0, channel], uint(body.length, 4), body, [0xce]);
const publish = (size, channel) =>
  bytes(
    frame(1, '\0\x3c\0\x28\0\0\0\x04rows\0', channel),
    frame(2, bytes('\0\x3c\0\0\0\0', uint(size, 6), '\0\0'), channel),
  );
const bson = (...fields) => bytes(uint(bytes(...fields).length + 5, 4, 'LE'), ...fields, [0]);
const pipeline = (stage) => bytes('\x04pipeline\0', bson('\x030\0', bson(`\x03${stage}\0`, bson())));
const mongo = (name, ...fields) => {
  const body = bytes(
    uint(1, 4),
    uint(0, 4),
    uint(2013, 4, 'LE'),
    uint(0, 5),
    bson(`\x02${name}\0`, uint(5, 4, 'LE'), 'rows\0', ...fields),
  );
  return bytes(uint(4 + body.length, 4, 'LE'), body);
};

/** `send` takes bytes through the relay in pieces, on a new connection, and gives what the server got. */
async function openRelay(scheme, fateOf) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const labels = [];
  const [store] = storesIn({ URL: `${scheme}://127.0.0.1:${server.address().port}` }).stores;
  const relay = await Relay.open(store, ({ label }) => fateOf(labels.push(label)));
  onTestFinished(() => void [relay.close(), server.close()]);
  return { labels, send: (sent, pieceSize = sent.length) => sendThrough(relay, server, sent, pieceSize) };
}

async function sendThrough(relay, server, sent, pieceSize) {
  const client = connect({ port: relay.port, host: '127.0.0.1', noDelay: true }).on('error', () => {});
  const [socket] = await once(server, 'connection');
  const arrived = socket.toArray();
  for (let at = 0; at < sent.length; at += pieceSize) {
    client.write(sent.subarray(at, at + pieceSize));
    await new Promise(setImmediate);
  }
  client.end();
  return Buffer.concat(await arrived);
}

async function relayed(scheme, sent, pieceSize, fateOf = () => 'pass') {
  const { labels, send } = await openRelay(scheme, fateOf);
  return { arrived: await send(sent, pieceSize), labels };
}

const CONVERSATIONS = [
  [
    'postgres',
    bytes(
      pgStart,
      pg('Q', "BEGIN; UPDATE jobs SET a = ';'; COMMIT\0"),
      pg('Q', 'SELECT a FROM jobs\0'),
      pg('Q', 'EXECUTE x\0'),
      pg('Q', 'VACUUM\0'),
      pg('P', `\0INSERT INTO rows VALUES ('${'x'.repeat(520)}')\0\0\0`),
      pg('B', '\0\0\0\0'),
      pg('E', '\0\0\0\0\0'),
      pg('S', ''),
    ),
    ['`UPDATE jobs`', '`EXECUTE`', 'a statement', '`INSERT INTO rows`'],
  ],
  [
    'mysql',
    bytes(
      my('\x16UPDATE jobs SET a = ?'),
      my('\x17\x01\0\0\0'),
      my('\x16DELETE FROM jobs'),
      my('\x17\x02\0\0\0'),
      my('\x17\x01\0\0\0'),
    ),
    ['`UPDATE jobs`', '`DELETE FROM jobs`', '`UPDATE jobs`'],
  ],
  [
    'redis',
    bytes(
      resp('GET', 'a'),
      resp('DEL', 'a'),
      resp('MULTI'),
      resp('SET', 'job:1', 'a\r\nb'),
      resp('EXEC'),
      resp('NEWVERB'),
    ),
    ['`DEL *`', '`EXEC` of `SET job:*`', 'a Redis command'],
  ],
  [
    'amqp',
    bytes(
      'AMQP\0\0\x09\x01',
      publish(4),
      frame(3, 'ab'),
      frame(3, 'cd'),
      frame(8, ''),
      frame(1, bytes(uint(60, 2), uint(80, 2))),
    ),
    ['`basic.publish`', '`basic.ack`'],
  ],
  // amqplib sends from each of its channels in turn.
  [
    'amqp',
    bytes(
      'AMQP\0\0\x09\x01',
      publish(4, 1),
      publish(2, 2),
      frame(3, 'ab', 1),
      frame(1, bytes(uint(60, 2), uint(80, 2)), 3),
      frame(3, 'ab', 2),
      frame(3, 'cd', 1),
      publish(0, 2),
    ),
    ['`basic.ack`', '`basic.publish`', '`basic.publish`', '`basic.publish`'],
  ],
  ['mongodb', bytes(mongo('hello'), mongo('insert'), mongo('other')), ['`insert rows`', 'a statement']],
  [
    'mongodb',
    bytes(...['$match', '$changeStream', '$merge', '$out'].map((stage) => mongo('aggregate', pipeline(stage)))),
    ['`aggregate rows`', '`aggregate rows`'],
  ],
];

test.each(CONVERSATIONS)(
  '%s arrives whole and gives the same steps, however it is cut up',
  async (scheme, sent, labels) => {
    for (const size of [1, 7, sent.length])
      expect(await relayed(scheme, sent, size)).toEqual({ arrived: sent, labels });
  },
);

test('a refused write never arrives, an unconfirmed one does, and nothing follows either', async () => {
  const [first, second, third] = ['a', 'b', 'c'].map((key) => resp('DEL', key));
  const arrivedWith = async (fate) =>
    (
      await relayed('redis', bytes(first, second, third), 99, (count) => (count === 2 ? fate : 'pass'))
    ).arrived.toString();
  expect([await arrivedWith('refuse'), await arrivedWith(() => {})]).toEqual([first, first + second]);
});

test("a MongoDB driver's own retry of a refused write is refused once, and no other write is", async () => {
  const update = (session, number) =>
    mongo(
      'update',
      '\x03lsid\0',
      bson('\x05id\0', uint(16, 4, 'LE'), [4], session.repeat(16)),
      '\x12txnNumber\0',
      uint(number, 4, 'LE'),
      uint(0, 4),
    );
  const { send } = await openRelay('mongodb', (count) => (count === 1 ? 'refuse' : 'pass'));
  const arrivals = [];
  for (const sent of [update('a', 1), update('b', 1), update('a', 2), update('a', 1), update('a', 1)])
    arrivals.push((await send(sent)).equals(sent));
  expect(arrivals).toEqual([false, true, true, false, true]);
});
