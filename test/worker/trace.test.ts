import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kindsOf, targetsIn } from '../../src/check/sweep/write-targets.ts';
import { StepReader } from '../../src/check/worker/trace/step-reader.ts';
import { readTraceLine } from '../../src/check/worker/trace/trace-line.ts';

// Lines as strace prints them with -yy and -xx.
const hex = (text) => Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
const quoted = (text) => `"${hex(Buffer.from(text).subarray(0, 512))}"${Buffer.from(text).length > 512 ? '...' : ''}`;
const file = (name) => `7<${hex(name.startsWith('/') ? name : `/state/${name}`)}>`;
const write = (to, bytes) =>
  `12 write(${to}, ${quoted(bytes)}, ${Buffer.from(bytes).length}) = ${Buffer.from(bytes).length}`;
const pwrite = (name, bytes, offset) => `12 pwrite64(${file(name)}, ${quoted(bytes)}, ${bytes.length}, ${offset}) = 9`;
const open = (name, flags) => `12 openat(AT_FDCWD<${hex('/state')}>, ${quoted(name)}, ${flags}, 0666) = ${file(name)}`;
const unlink = (name) => `12 unlink(${quoted(`/state/${name}`)}) = 0`;
const send = (bytes) => write('5<TCP:[127.0.0.1:50000->127.0.0.1:5432]>', bytes);
const CALL = write('6<TCPv6:[[::1]:50001->[::1]:4820]>', 'POST /merchant/v1/enrichments HTTP/1.1');

function message(type, ...parts) {
  const body = Buffer.from(parts.map((part) => `${part}\0`).join(''));
  const head = Buffer.from(`${type}....`);
  head.writeUInt32BE(body.length + 4, 1);
  return Buffer.concat([head, body]);
}
const STARTUP = send(Buffer.from('\0\0\0\x20\0\x03\0\0user\0me\0', 'latin1'));
const query = (sql) => send(message('Q', sql));
const resp = (...words) =>
  `*${words.length}\r\n${words.map((word) => `$${Buffer.byteLength(word)}\r\n${word}\r\n`).join('')}`;
const frame = (pages) => Buffer.concat([Buffer.from([0, 0, 0, 2, 0, 0, 0, pages]), Buffer.alloc(16, 1)]);
const unlockWriter = `1 fcntl(${file('q.db-shm')}, F_SETLK, {l_type=F_UNLCK, l_whence=SEEK_SET, l_start=120, l_len=1}) = 0`;
const PAGE = Buffer.alloc(4096, 1);

function stepsOf(...lines) {
  const reader = new StepReader(4820, '/state');
  for (const line of lines.flat()) reader.read(line);
  expect(reader.unreadableLines).toBe(0);
  return reader.steps;
}
const labelsOf = (...lines) => stepsOf(...lines).map(({ label }) => label);

test.each([
  [
    'a file rewritten in place',
    [open('s.json', 'O_WRONLY|O_CREAT|O_TRUNC'), write(file('s.json'), '[]')],
    ['truncating `s.json`', 'writing to `s.json`'],
  ],
  [
    'a rename and an unlink',
    [`3 renameat(AT_FDCWD<${hex('/')}>, ${quoted('a')}, AT_FDCWD<${hex('/')}>, ${quoted('./b')}) = 0`, unlink('b')],
    ['renaming a file to `b`', 'removing `b`'],
  ],
  [
    'a lock and a mark',
    [open('lock', 'O_RDWR|O_CREAT|O_EXCL'), open('done', 'O_WRONLY|O_CREAT')],
    ['creating `lock`', 'creating `done`'],
  ],
  ['opening to read or to append', [open('a', 'O_RDONLY'), open('a', 'O_WRONLY|O_CREAT|O_APPEND')], []],
  [
    'output, and calls to Noryo',
    [
      write('1<UNIX-STREAM:[5->6]>', 'hi'),
      write(`2<${hex('pipe:[7]')}>`, 'hi'),
      write(`1<${hex('/dev/pts/0')}<char 136:0>>`, 'hi'),
      CALL,
    ],
    [],
  ],
  [
    "a runtime's own files",
    [write(file('/app/__pycache__/a.pyc'), 'x'), write(file('/tmp/hsperfdata_me/12'), 'x')],
    [],
  ],
  [
    'a rollback journal',
    [pwrite('q.db-journal', PAGE, 0), pwrite('q.db', PAGE, 0), unlink('q.db-journal')],
    ['SQLite commit 1 to `q.db`'],
  ],
  [
    'a journal that is kept',
    [
      pwrite('q.db-journal', PAGE, 0),
      pwrite('q.db-journal', Buffer.alloc(28), 0),
      `1 ftruncate(${file('q.db-journal')}, 0) = 0`,
    ],
    ['SQLite commit 1 to `q.db`', 'SQLite commit 2 to `q.db`'],
  ],
  [
    'a write-ahead log',
    [frame(0), PAGE, frame(9), PAGE]
      .map((bytes) => pwrite('q.db-wal', bytes, 32))
      .concat(pwrite('q.db', PAGE, 0), unlink('q.db-wal')),
    ['SQLite commit 1 to `q.db`'],
  ],
  [
    'a log that other processes share, whose commit counts once it is published',
    [
      open('q.db-shm', 'O_RDWR'),
      pwrite('q.db-wal', frame(9), 32),
      pwrite('q.db-wal', PAGE, 56),
      unlink('a'),
      unlockWriter,
      unlockWriter,
    ],
    ['removing `a`', 'SQLite commit 1 to `q.db`'],
  ],
  ['a socket that is shown with no peer', [write('5<TCP:[127.0.0.1:1]>', resp('DEL', 'a'))], ['`DEL *`']],
  [
    'a transaction',
    [
      STARTUP,
      query('BEGIN'),
      query('update "public"."checkpoint" set at = 4'),
      query('SELECT 1 FROM jobs'),
      query('COMMIT'),
    ],
    ['`UPDATE public.checkpoint`', '`COMMIT` of `UPDATE public.checkpoint`'],
  ],
  [
    'a prepared statement',
    [
      STARTUP,
      send(message('P', 's1', '/* app */ INSERT INTO results VALUES ($1)')),
      send(Buffer.concat([message('B', '', 's1', 'x'), message('S', '')])),
    ],
    ['`INSERT INTO results`'],
  ],
  [
    'a value that follows FROM',
    [
      STARTUP,
      ...['a IS DISTINCT FROM 4111', 'a IS DISTINCT FROM b', 'substring(a FROM b)'].map((what) =>
        query(`SELECT take(), ${what} FROM t`),
      ),
    ],
    Array(3).fill('`SELECT FROM t`'),
  ],
  ['MySQL', [send('\x20\0\0\0\x03DELETE FROM `jobs` WHERE id = 3')], ['`DELETE FROM jobs`']],
  [
    'Redis',
    [
      send(resp('auth', 'pw')),
      send(resp('MULTI') + resp('SET', 'user:ann', '1') + resp('EXEC')),
      send('the rest of a value'),
    ],
    ['`SET user:*`', 'a statement'],
  ],
  [
    'a local server',
    [
      `1 connect(5<UNIX-STREAM:[77]>, {sa_family=AF_UNIX, sun_path=${quoted('/run/r.sock')}}, 9) = 0`,
      write('5<UNIX-STREAM:[77->78]>', resp('LPOP', 'queue')),
    ],
    ['`LPOP *`'],
  ],
  [
    'TLS',
    ['\x16\x03\x01aa\x01', '\x17\x03\x03a', '\x17\x03\x03b'].map(send),
    ['encrypted write 1 to port 5432', 'encrypted write 2 to port 5432'],
  ],
  [
    'HTTP',
    [send('PUT /rows/ann?token=x HTTP/1.1\r\n'), send('HTTP/1.1 202 Accepted')],
    ['`PUT` to another server', 'answering a request with 202'],
  ],
  [
    'what strace says of a death',
    ['12 +++ killed by SIGKILL +++', '12 write(3, "", 0 <unfinished ...>', '12 write(3, "", 0) = ?', ''],
    [],
  ],
])('the steps of %s', (_title, lines, labels) => {
  expect(labelsOf(lines)).toEqual(labels);
});

test('a statement is one step, wherever the trace cuts it', () => {
  for (let length = 440; length < 560; length += 1) {
    const run = [
      message('P', '', `UPDATE jobs SET a = '${'x'.repeat(length)}'`, '', ''),
      message('B', '', ''),
      message('S'),
    ];
    const buffers = run.map((bytes) => `{iov_base=${quoted(bytes)}, iov_len=${bytes.length}}`);
    const writev = `12 writev(5<TCP:[127.0.0.1:50000->127.0.0.1:5432]>, [${buffers}], 3) = ${Buffer.concat(run).length}`;
    for (const line of [writev, send(Buffer.concat(run))]) expect(labelsOf(STARTUP, line), `${length}`).toHaveLength(1);
  }
});

test('a line that cannot be read is counted, and is no step', () => {
  const reader = new StepReader(4820, '/state');
  expect([reader.read('12 write(3, oops'), reader.unreadableLines]).toEqual([null, 1]);
});

test.each([
  [
    [
      STARTUP,
      query("UPDATE jobs SET note = 'it''s', n = 1 WHERE id IN (1)"),
      query("UPDATE jobs SET note = E'a\\'b', n = 22.5 WHERE id IN (2, 3)"),
    ],
    1,
  ],
  [[STARTUP, query('UPDATE jobs SET owner = NULL'), query('UPDATE jobs SET state = NULL')], 2],
  [['tx-1.row', 'tx-22.row', '0b5e7c1e-aaaa-bbbb-cccc-abcdefabcdef.row', 'cursor'].map(unlink), 3],
  [['tmpabcdefgh', 'tmpzzzzzzzz'].map((name) => open(name, 'O_RDWR|O_CREAT|O_EXCL')), 1],
  [['ann', 'bob'].map((id) => send(`POST /mail/${id} HTTP/1.1\r\n`)), 1],
  [[...'abcdefgh'].map((name) => unlink(`${name}.json`)), 1],
  [[send(resp('SET', 'job:1', 'a')), send(resp('SET', 'job:2', 'b')), send(resp('SET', 'cursor', '2'))], 2],
])('writes that differ only in their values are one kind (%#)', (lines, count) => {
  expect(kindsOf(stepsOf(lines)).size).toBe(count);
});

test('a file of any name is read back whole, and its label is safe to print', () => {
  const name = fc.string({ unit: 'binary', minLength: 1 }).filter((text) => !text.includes('\0'));
  const property = fc.property(name, fc.uint8Array(), (text, bytes) => {
    const path = `/state/${text}`.toWellFormed();
    expect(readTraceLine(write(file(path), bytes))).toMatchObject({ target: { path }, texts: [Buffer.from(bytes)] });
    expect(labelsOf(write(file(path), bytes), open(path, 'O_WRONLY|O_TRUNC')).join('')).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('no line, and no bytes that a client sends, make the reader throw', () => {
  const property = fc.property(
    fc.string(),
    fc.array(fc.uint8Array({ maxLength: 40 })),
    fc.constantFrom('', 'Q\0', 'P\0', '*2\r\n$'),
    (line, writes, start) => {
      const reader = new StepReader(4820, '/state');
      for (const one of [line, `1 write(${line}) = 1`, ...(start[0] === '*' ? [] : [STARTUP])]) reader.read(one);
      for (const bytes of writes) reader.read(send(Buffer.concat([Buffer.from(start), bytes])));
      expect(reader.steps.length).toBeLessThanOrEqual(writes.length + 1);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('no value that a client writes to its database is in a step', () => {
  const awkward = fc.constantFrom(
    "'",
    '"',
    '\\',
    '$$',
    '--',
    '/*',
    '*/',
    ' FROM ',
    ' UPDATE ',
    '\r\n',
    '*1\r\n$3\r\n',
    '\0',
    'x'.repeat(300),
  );
  const value = fc.array(awkward, { maxLength: 5 }).map((parts) => `SECRET${parts.join('SECRET')}SECRET`);
  const property = fc.property(value, (text) => {
    const literal = `'${text.replaceAll("'", "''")}'`;
    const sql = [
      `SELECT ${literal} FROM t`,
      `SELECT $v$${text}$v$ FROM t`,
      `UPDATE t SET a = ${literal}`,
      `WITH a AS (SELECT ${literal}) SELECT 1 FROM a`,
    ];
    const doubled = text.replaceAll('"', '""');
    const connections = [
      [
        STARTUP,
        send(message('p', text)),
        ...sql.map(query),
        send(message('P', '', 'SELECT $1')),
        send(message('B', '', '', text)),
        send(text),
      ],
      [
        resp('AUTH', text),
        resp('SET', `user:${text}`, text),
        resp('SET', `${text}@example.org`, '1'),
        resp('EVAL', text),
        resp(text),
        text,
      ].map(send),
      [`\x20\0\0\0\x03SELECT "${doubled}" FROM t`, `\x20\0\0\0\x03UPDATE t SET a = "${doubled}"`].map(send),
      [send(text), write(file('rows'), text)],
    ];
    for (const lines of connections) expect(JSON.stringify(stepsOf(lines))).not.toMatch(/secret/i);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const rounds = (count, ...lines) => Array.from({ length: count }, () => lines).flat();
const picked = (...lines) =>
  targetsIn(stepsOf(...lines), undefined, { isThorough: true }).map(({ occurrence }) => occurrence);

test('a kind that comes with each row is tried at its first, a middle and its last step, however many rows there are', () => {
  const batch = (rows) => [
    STARTUP,
    ...rounds(rows, query('INSERT INTO jobs VALUES (1)')),
    ...rounds(rows, CALL, query('UPDATE jobs SET a = 1')),
  ];
  expect(picked(batch(3))).toEqual([1, 2, 3, 1, 2, 3]);
  expect(picked(batch(30))).toEqual([1, 15, 30, 1, 15, 30]);
});

test("commits that do different jobs are each tried, by their place in the client's round", () => {
  const commit = unlink('q.db-journal');
  const batch = (rows) => [commit, commit, ...rounds(rows, CALL, commit, commit, commit)];
  expect(picked(batch(20))).toEqual([1, 2, 3, 4, 5, 31, 60, 61, 62]);
  expect(picked(batch(200))).toHaveLength(9);
});

test("a store's sweep leaves out what sets the client up, and tries no more with more rows", () => {
  const tried = (rows) => {
    const setUp = [...'abcde'].map((table) => query(`DELETE FROM ${table}`));
    const steps = stepsOf(STARTUP, setUp, rounds(rows, CALL, query('UPDATE jobs SET a = 1')));
    return targetsIn(steps, undefined, { isThorough: false }).map(({ step }) => /(\w+)`$/.exec(step.label)[1]);
  };
  expect(tried(3)).toEqual(['c', 'd', 'e', 'jobs', 'jobs']);
  expect(tried(30)).toEqual(tried(3));
});

test('encrypted writes are all tried, up to a limit', () => {
  const session = (count) => [send('\x16\x03\x01aa\x01'), ...rounds(count, send('\x17\x03\x03'))];
  expect([picked(session(30)).length, picked(session(3000)).length]).toEqual([30, 48]);
});
