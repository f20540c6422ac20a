// What the reports say, hide and survive, through the built command.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { makeCredentials } from '../../../src/http/tls/make-credentials.ts';
import { shellLine } from '../../../src/input/shell-line.ts';
import { sevenDoubleBills, unpacked } from '../../report/support.ts';
import { cli, folderFor, scratchFile, serve } from '../../support/cli.ts';
import { judged, MODEL, only, script, workerWith } from '../check/support.ts';

vi.setConfig({ maxConcurrency: 2, testTimeout: 120_000 });

const FILES = { html: 'r.html', markdown: 'r.md', junit: 'r.xml' };
const TO_FILES = Object.entries(FILES).flatMap(([flag, file]) => [`--${flag}`, file]);
const PAYS_TWICE = workerWith('key=memory key-only rows=1');

/** Runs in a folder of its own, and gives every format. */
function reporting(context) {
  const cwd = folderFor(context);
  const read = (format) => readFileSync(join(cwd, FILES[format]), 'utf8');
  return { cwd, read, run: ([verb, ...args], options) => cli([verb, ...TO_FILES, ...args], { cwd, ...options }) };
}

test.concurrent('what the client was run with is not in the page or the Markdown, and its secrets are hidden in its output', async (context) => {
  const { run, read } = reporting(context);
  const variables = {
    PRIVATE_KEY: 'BEGIN\nMIIEvQIBADANBg\nEND',
    DB_PASSWORD: "o'reilly",
    DB: 'pg://me:sl/ash@at@db/x',
    SORT_KEY: 'descriptor',
    REGION: 'narnia',
  };
  const flags = [
    ...Object.entries(variables).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
    ...[
      '--before',
      'true mysql -pswordfish',
      '--assert',
      'echo "$DB_PASSWORD" # opensesame\n! test -e $NORYO_SIM_STATE_DIR/again',
    ],
  ];
  const prints = `echo "$PRIVATE_KEY $DB_PASSWORD $DB" /b/9f86d081884c7d659a2feaa0c55ad015; cd $NORYO_SIM_STATE_DIR; test -e once && touch again; touch once`;
  const { stdout } = await run([
    'check',
    ...flags,
    ...only('killed-after-billing'),
    '--',
    'sh',
    '-c',
    `${prints}; ${shellLine(PAYS_TWICE)}`,
    'hunter2',
  ]);
  expect(stdout).toMatch(/rerun .*swordfish/);
  for (const text of [read('html') + unpacked(read('html')), read('markdown')]) {
    expect(text).not.toMatch(/MIIE|reilly|sl\/ash|at@db|swordfish|opensesame|hunter2|narnia/);
    expect(text).toMatch(/\[hidden\] pg:\/\/me:\[hidden\]@db\/x \/b\/9f86d081884c7d659a2feaa0c55ad015/);
    expect(text).toMatch(/"descriptor\\?":/);
    expect(text).toMatch(/give your own check command this[\s\S]{0,90}--scenario killed-after-billing/);
    expect(text).toContain('The assertion number 1 exited 1, and printed: [hidden]');
  }
  expect(read('html')).toContain('a new Idempotency-Key');
});

test.concurrent('with a config, the rerun line is whole, and names only the file', async (context) => {
  const { cwd, run, read } = reporting(context);
  writeFileSync(
    join(cwd, 'c.json'),
    JSON.stringify({ command: PAYS_TWICE, before: 'true -pswordfish', env: { A: 'narnia' } }),
  );
  await run(['check', '--config', 'c.json', ...only('killed-after-billing')]);
  expect(read('markdown')).toMatch(
    /Run it again:\s+```text\n.* check --scenario killed-after-billing --config c\.json\n/,
  );
  expect(read('markdown') + read('html')).not.toMatch(/swordfish|narnia|main\.mjs/);
});

test.concurrent('every format says what was waived and skipped, and counts the waste', async (context) => {
  const { run, read } = reporting(context);
  const args = [
    '--allow',
    'billed-twice',
    '--allow',
    'one-identifier',
    '--skip',
    'hang',
    ...only('killed-after-billing', 'hang'),
    '--',
    ...PAYS_TWICE,
  ];
  const { stdout, exitCode } = await run(['check', ...args]);
  expect([exitCode, stdout.replace(/\s+/g, ' ')]).toEqual([
    0,
    expect.stringMatching(/PASS .* 1 unit wasted\. 1 skipped\. Waived .*billed-twice/),
  ]);
  for (const text of [stdout, ...Object.keys(FILES).map(read)]) {
    expect(text).toMatch(/billed-twice( in killed-after-billing)?, which wasted 1 unit/);
    expect(text).toContain('left out by --skip');
  }
  expect(JSON.parse((await run(['check', '--json', ...args])).stdout)).toMatchObject({
    wastedUnits: 1,
    skipped: ['hang'],
    trials: [
      { wastedUnits: 0 },
      {
        findings: [],
        wastedUnits: 1,
        about: expect.stringContaining('killed'),
        waived: expect.arrayContaining([expect.objectContaining({ harm: 'billed-twice' })]),
      },
    ],
  });
});

test("so does a running simulator's report", async () => {
  const { sim } = await sevenDoubleBills();
  const { stdout } = await cli(['report', '--url', sim.url, '--allow', 'billed-twice']);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/Waived: billed-twice, which wasted 7 units.*7 wasted.*7 waived/);
});

test.concurrent('every format of a passing search says what was searched', async (context) => {
  const { run, read } = reporting(context);
  const args = ['--runs', '3', '--seed', '1', '--jobs', '3', '--', ...MODEL];
  const { stdout } = await run(['fuzz', ...args]);
  for (const text of [stdout, ...Object.keys(FILES).map(read)])
    expect(text).toMatch(/3 random sequences[\s\S]*cut-body[\s\S]*--exhaustive/);
  expect(read('junit')).toMatch(/tests="5" failures="0" errors="0".*name="run 3: \w/s);
  const { tried, faults, untried } = JSON.parse((await run(['fuzz', '--json', ...args])).stdout);
  expect([tried.length, faults.includes('hang'), untried.length > 0]).toEqual([3, true, true]);
});

test.concurrent.for([
  ['a flag that is wrong', ['--jobs', 'many', '--', ...MODEL]],
  ['a command that cannot start', ['--', 'no-such-program']],
])('after %s, no old report passes for a new one', async ([, args], context) => {
  const { cwd, run, read } = reporting(context);
  expect((await run(['check', ...only('happy-path'), '--', ...MODEL])).exitCode).toBe(0);
  writeFileSync(join(cwd, 'c.yaml'), 'HTML: r.html\nmarkdown: notes.md');
  writeFileSync(join(cwd, 'notes.md'), 'mine');
  expect((await cli(['check', '--config', 'c.yaml', ...args], { cwd })).exitCode).toBe(2);
  expect([read('html'), readFileSync(join(cwd, 'notes.md'), 'utf8')]).toEqual([
    expect.stringContaining('<h1>Incomplete'),
    'mine',
  ]);
  await cli(['check', ...args.slice(0, args.indexOf('--')), ...TO_FILES, ...args.slice(args.indexOf('--'))], { cwd });
  expect([read('markdown'), read('junit')]).toEqual([
    expect.stringContaining('INCOMPLETE'),
    expect.stringContaining('errors="1"'),
  ]);
});

test.concurrent('nor after two signals', async (context) => {
  const { cwd, run, read } = reporting(context);
  await run(['check', ...only('happy-path'), '--', ...MODEL]);
  const running = run(['check', '--', 'sh', '-c', "trap '' TERM; touch started; sleep 60"]);
  await vi.waitUntil(() => existsSync(join(cwd, 'started')), 50_000);
  running.kill('SIGINT');
  running.kill('SIGTERM');
  await running;
  expect(read('html')).toContain('Incomplete');
});

test.concurrent('a report that cannot be written costs neither the others nor the verdict', async (context) => {
  const { run, read } = reporting(context);
  const { stdout, stderr, exitCode } = await run([
    'check',
    '--before',
    'mkdir -p r.xml r.html',
    ...only('killed-after-billing'),
    '--',
    ...PAYS_TWICE,
  ]);
  expect([exitCode, stderr.match(/--\w+: cannot write/g)]).toEqual([
    1,
    ['--junit: cannot write', '--html: cannot write'],
  ]);
  expect([stdout, read('markdown')]).toEqual([
    expect.not.stringMatching(/page +r.html/),
    expect.stringContaining('billed-twice'),
  ]);
});

test.concurrent('fuzz keeps its finding when --out cannot be written', async (context) => {
  const { run, read } = reporting(context);
  const { stdout, stderr, exitCode } = await run([
    'fuzz',
    '--before',
    'mkdir -p out.yaml',
    '--out',
    'out.yaml',
    '--seed',
    '1',
    '--',
    ...workerWith('new-key key-only rows=1'),
  ]);
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/--out: cannot write[\s\S]*faults:\n +- fault: /)]);
  for (const text of [stdout, read('markdown')])
    expect(text.replace(/\s+/g, ' ')).toMatch(/to break the client.*That could not be saved/);
});

test.concurrent('--results and --merchants are read as people and databases write them', async (context) => {
  const cwd = folderFor(context);
  writeFileSync(
    join(cwd, 'm.csv'),
    'sep=;\nmatch;name;confidence;notes\nLIDL*;"""Big"" Al";0,9;mine\nUBER*;A\\B;;\nPAYPAL*;None;;\nTRIP;12" Subs;;\n',
  );
  const asMysql = `let rows = ''; process.stdin.on('data', (chunk) => rows += chunk).on('end', () => console.log(['transaction_id\\tmerchant',
    ...JSON.parse(rows).map((row) => row.transactionId + '\\t' + row.merchant.name.replaceAll('\\\\', '\\\\\\\\'))].join('\\n')))`;
  writeFileSync(join(cwd, 'mysql.cjs'), asMysql);
  const flags = ['--cwd', cwd, '--merchants', join(cwd, 'm.csv'), '--strict', ...only('settled-500')];
  const results = `${shellLine(workerWith('results'))} | ${shellLine([process.execPath, 'mysql.cjs'])}`;
  const { exitCode, trials } = await judged('check', [...flags, '--results', results], workerWith(''));
  expect([exitCode, trials[0].notes]).toEqual([
    0,
    expect.arrayContaining(['Of your merchants, "TRIP" never matched.']),
  ]);

  const empty = `if mkdir once; then ${results}; else printf ' json_agg \\n----------\\n \\n(1 row)\\n'; fi`;
  expect((await judged('check', [...flags, '--results', empty], workerWith(''))).found).toEqual({
    'settled-500': ['result-missing'],
  });
  const utf16 = await cli(['check', '--results', "printf '\\377\\376i\\0d\\0'", '--', ...MODEL]);
  expect([utf16.exitCode, utf16.stderr]).toEqual([2, expect.stringContaining('the output is UTF-16')]);
});

test('serve ends by naming a match that never matched', async () => {
  const { child, create } = await serve(['--merchants', scratchFile('m.tsv', 'match\tname\nACME\t12" Subs\n')]);
  await create({ key: 'k', fields: { descriptor: 'CB ACME 0421' } });
  child.kill('SIGINT');
  expect((await child).stderr).toBe(
    'note: Of your merchants, "ACME" never matched. A match must cover the whole descriptor: for "CB ACME 0421", write "*ACME*".',
  );
});

test.concurrent('--https keeps the roots of SSL_CERT_DIR', async (context) => {
  const roots = join(folderFor(context), 'roots');
  const { ca } = await makeCredentials();
  mkdirSync(roots);
  writeFileSync(join(roots, 'corp.pem'), ca);
  const source = `for (const name of ['SSL_CERT_FILE', 'CURL_CA_BUNDLE']) console.log(require('fs').readFileSync(process.env[name], 'utf8').includes(${JSON.stringify(ca.split('\n')[3])}))`;
  const { stdout } = await cli(['check', '--https', '--json', '--', ...script(source)], {
    env: { SSL_CERT_DIR: `/nowhere:${roots}` },
  });
  expect(JSON.parse(stdout).trials[0].output).toEqual(['true', 'true']);
});

const hasIpv6 = Object.values(networkInterfaces()).some((addresses) =>
  addresses.some(({ address }) => address === '::1'),
);

test.runIf(hasIpv6).concurrent('no_proxy has an IPv6 host with its brackets and without', async () => {
  const { stdout } = await cli(['check', '--host', '::1', '--json', '--', 'sh', '-c', 'echo $no_proxy'], {
    env: { no_proxy: '', NO_PROXY: '' },
  });
  expect(JSON.parse(stdout).trials[0].output).toEqual(['::1,[::1],localhost']);
});
