// What the reports say, hide and survive, through the built command.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { shellLine } from '../../../src/base/input/shell-line.ts';
import { makeCredentials } from '../../../src/server/http/tls/make-credentials.ts';
import { sevenDoubleBills, unpacked } from '../../report/support.ts';
import { cli, folderFor, scratchFile, serve } from '../../support/cli.ts';
import { judged, MODEL, only, script, workerWith } from '../check/support.ts';

vi.setConfig({ maxConcurrency: 2 });

const FILES = { html: 'r.html', markdown: 'r.md', junit: 'r.xml' };
const TO_FILES = Object.entries(FILES).flatMap(([flag, file]) => [`--${flag}`, file]);
const PAYS_TWICE = workerWith('key=memory key-only rows=1');

/** Runs in a folder of its own, and gives every format. */
function reporting(context) {
  const cwd = folderFor(context);
  const read = (format) => readFileSync(join(cwd, FILES[format]), 'utf8');
  return { cwd, read, run: ([verb, ...args], options) => cli([verb, ...TO_FILES, ...args], { cwd, ...options }) };
}

test.concurrent('no report has a variable, an argument, a shell line or output, and each names the flags to keep', async (context) => {
  const { run, read } = reporting(context);
  const [variable, argument, line, printed] = Array.from({ length: 4 }, () => randomUUID());
  const flags = [
    ...['--json', '--env', `A=${variable}`, '--before', `true ${line}`, ...only('killed-after-billing')],
    ...['--assert', `echo ${printed} # ${line}\n! test -e $NORYO_SIM_STATE_DIR/again`],
  ];
  const marks = 'cd $NORYO_SIM_STATE_DIR; test -e once && touch again; touch once';
  const { stdout } = await run([
    'check',
    ...flags,
    '--',
    'sh',
    '-c',
    `echo $A $0; ${marks}; ${shellLine(PAYS_TWICE)}`,
    argument,
  ]);
  const files = [read('html') + unpacked(read('html')), read('markdown'), read('junit')];
  for (const text of [stdout, ...files]) {
    expect(text).not.toMatch(new RegExp([variable, argument, line, printed, 'main.mjs'].join('|')));
    expect(text).toMatch(/--scenario killed-after-billing/);
    expect(text).toMatch(/--assert line number 1 exited 1\./);
    expect(text).toMatch(/was billed twice.*then got SIGKILL.*a new Idempotency-Key/);
  }
  for (const text of files) expect(text).toContain('Keep your --before, --env, --assert and command.');
});

test.concurrent.for([
  ['check', '--html'],
  ['check', '--junit'],
  ['check', '--markdown'],
  ['fuzz', '--out'],
])('%s %s replaces no file of the user, and takes no -- for a name', async ([verb, flag], context) => {
  const cwd = folderFor(context);
  writeFileSync(join(cwd, 'README.md'), '# noryo-sim\n');
  const refusals = await Promise.all(
    [['README.md'], []].map((value) => cli([verb, flag, ...value, '--', ...MODEL], { cwd })),
  );
  expect(refusals).toMatchObject([
    { exitCode: 2, stderr: expect.stringContaining('noryo-sim did not write it') },
    { exitCode: 2, stderr: expect.stringContaining('its value is missing') },
  ]);
  expect([readdirSync(cwd), readFileSync(join(cwd, 'README.md'), 'utf8')]).toEqual([['README.md'], '# noryo-sim\n']);
});

test.concurrent("an empty file and our own report are replaced, and a job's summary is added to", async (context) => {
  const { cwd, run, read } = reporting(context);
  writeFileSync(join(cwd, FILES.html), '');
  for (let round = 0; round < 2; round += 1) {
    const env = { GITHUB_STEP_SUMMARY: join(cwd, FILES.markdown) };
    expect((await run(['check', ...only('happy-path'), '--', ...MODEL], { env })).exitCode).toBe(0);
  }
  const counts = [
    read('html').match(/<title>/g),
    read('junit').match(/<testsuites>/g),
    read('markdown').match(/: PASS/g),
  ];
  expect(counts.map(({ length }) => length)).toEqual([1, 1, 2]);
});

test.concurrent('every format says what was waived and skipped, and counts the waste', async (context) => {
  const { run, read } = reporting(context);
  const args = [
    '--allow',
    'billed-twice',
    '--allow',
    'one-identifier',
    '--no-results',
    '--skip',
    'hang',
    ...only('killed-after-billing', 'hang'),
    '--',
    ...PAYS_TWICE,
  ];
  const { stdout, exitCode } = await run(['check', ...args]);
  expect([exitCode, stdout.replace(/\s+/g, ' ')]).toEqual([
    0,
    expect.stringMatching(/PASS .* 1 unit wasted\..* Waived .*billed-twice.* 1 skipped/),
  ]);
  for (const text of [stdout, ...Object.keys(FILES).map(read)]) {
    expect(text).toMatch(/billed-twice( in killed-after-billing)?, which wasted 1 unit/);
    expect(text).toContain('left out by --skip');
  }
  expect(JSON.parse((await run(['check', '--json', ...args])).stdout)).toMatchObject({
    wastedUnits: 1,
    skipReasons: { hang: 'left out by --skip' },
    trials: [
      { wastedUnits: 0 },
      {
        findings: [],
        wastedUnits: 1,
        about: expect.stringContaining('killed'),
        waived: expect.arrayContaining([expect.objectContaining({ mistake: 'billed-twice' })]),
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
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/--out: cannot write[\s\S]*faults:\n +- \{ fault: /)]);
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

  const empty = `if mkdir once; then ${results}; else echo; fi`;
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
  const { stdout } = await cli(['check', '--https', '--json', '--include-output', '--', ...script(source)], {
    env: { SSL_CERT_DIR: `/nowhere:${roots}` },
  });
  expect(JSON.parse(stdout).trials[0].output).toEqual(['true', 'true']);
});

const hasIpv6 = Object.values(networkInterfaces()).some((addresses) =>
  addresses.some(({ address }) => address === '::1'),
);

test.runIf(hasIpv6).concurrent('no_proxy has an IPv6 host with its brackets and without', async () => {
  const { stderr } = await cli(['check', '--host', '::1', '--before', 'echo $no_proxy; false', '--', ...MODEL], {
    env: { no_proxy: '', NO_PROXY: '' },
  });
  expect(stderr).toContain('::1,[::1],localhost');
});
