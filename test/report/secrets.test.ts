import { expect, test } from 'vitest';
import { Transcript } from '../../src/client/transcript.ts';
import { secretHider } from '../../src/report/secrets.ts';

const PEM = '-----BEGIN KEY-----\nMIIEvQIBADANBg\r\n  kqhkiG9w0BAQEF\n';
const hide = secretHider(
  Object.entries({
    DB_PASSWORD: `it's "a" secret`,
    PRIVATE_KEY: PEM,
    DATABASE_URL: 'postgres://me:p/a@ss%21@db/x',
    MY_SECRET: 'pässword',
    DSN: 'host=db password=letmein1',
    ONE_TOKEN: 'abcdef',
    OTHER_TOKEN: 'defghi',
    SLOT_SECRET: 'prefix{slot}',
    API_KEY: '{key}',
    PWD: '/home/me',
    AUTHOR: 'Someone',
    PIN_SECRET: '12',
  }),
  ['redis-cli -u redis://:fromline@host flushdb'],
);

test.each([
  [`tried it's "a" secret!`, 'tried [hidden]!'],
  [JSON.stringify({ password: `it's "a" secret` }), '{"password":"[hidden]"}'],
  ['  kqhkiG9w0BAQEF', '  [hidden]'],
  [JSON.stringify(PEM), '"[hidden]\\n[hidden]\\r\\n  [hidden]\\n"'],
  ['postgres://me:p/a@ss%21@db/x', 'postgres://me:[hidden]@db/x'],
  ['wrong password p/a@ss! or letmein1 or fromline', 'wrong password [hidden] or [hidden] or [hidden]'],
  ['amqp://guest:never/seen@before@mq', 'amqp://guest:[hidden]@mq'],
  [String.raw`['it\'s "a" secret', b'p\xc3\xa4ssword', "p\u00e4ssword"]`, `['[hidden]', b'[hidden]', "[hidden]"]`],
  ['GET /x?user=me&password=unseen&y=1', 'GET /x?user=me&password=[hidden]&y=1'],
  ['abcdefghi prefix3', '[hidden] [hidden]3'],
])('%s is hidden', (text, shown) => {
  expect(hide(text)).toBe(shown);
});

test.each([
  'NETFLIX BASIC 12/03 txn_test_000000001234 by Someone',
  '/home/me/builds/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b/app.js {key}',
  'GET http://localhost:8080/users/a@example.org 東京𠮷',
])('%s is left alone', (text) => {
  expect(hide(text)).toBe(text);
});

test.each([990, 996, 300_000])('no part of a secret is left where a line of output is cut, at %i', (before) => {
  const secret = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
  const transcript = new Transcript();
  const after = before > 1000 ? 256 * 1024 - 64 - 10 - 26 - 985 : 3000;
  transcript.listener('worker')(
    Buffer.from(`${'x'.repeat(before)}${secret}${'y'.repeat(after)}${secret}${'z'.repeat(985)}`),
    'stdout',
  );
  const [{ text }] = transcript.lines();
  expect(text.match(/[A-Z]+/g)).toHaveLength(2);
  expect(secretHider([['A_TOKEN', secret]])(text)).not.toMatch(/[A-Z]/);
});
