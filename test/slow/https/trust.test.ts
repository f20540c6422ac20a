// Needs curl, Go, a JDK, and Debian's Python with requests and httpx.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { trustEnv } from '../../../src/check/trust-env.ts';
import { startServer } from '../../../src/server/http/start-server.ts';
import { certificatesIn } from '../../../src/server/http/tls/credentials.ts';
import { ROOT, scratchFolder } from '../../support/cli.ts';

const PYTHON = '/usr/bin/python3';
const folder = mkdtempSync(join(tmpdir(), 'noryo-sim trust '));
const example = (name) => join(ROOT, 'examples/clients', name);
const python = (code) => [PYTHON, '-c', `import os; url = os.environ["NORYO_BASE_URL"] + "/_sim/health"; ${code}`];
const CLIENTS = {
  Node: [process.execPath, example('fetch.mjs')],
  urllib: python(
    'import ssl, urllib.request as r; c = ssl.create_default_context(); c.verify_flags |= ssl.VERIFY_X509_STRICT; r.urlopen(url, context=c)',
  ),
  requests: python('import requests; requests.get(url)'),
  httpx: python('import httpx; httpx.get(url)'),
  curl: ['sh', '-c', 'curl --silent --show-error "$NORYO_BASE_URL/_sim/health"'],
  Go: [join(folder, 'go-client')],
  Java: ['java', '-cp', folder, 'Stdlib'],
};
let servers = {};
let env = {};

beforeAll(async () => {
  await execa('go', ['build', '-o', CLIENTS.Go[0], example('stdlib.go')]);
  await execa('javac', ['-d', folder, example('Stdlib.java')]);
  const [earlier, ours, stranger] = await Promise.all([1, 2, 3].map(() => startServer({ https: true })));
  servers = { earlier, ours, stranger };
  // The user already trusts an authority of their own, through the very same variables.
  mkdirSync(join(folder, 'earlier'));
  const already = await trustEnv(earlier.ca, join(folder, 'earlier'));
  env = await trustEnv(ours.ca, folder, { ...process.env, ...already });
}, 180_000);

afterAll(async () => {
  await Promise.all(Object.values(servers).map((server) => server.close()));
  rmSync(folder, { recursive: true, force: true });
});

function run([command, ...args], { url }, trust = env) {
  const own = { NORYO_BASE_URL: url, NORYO_API_KEY: 'sim_test_default', no_proxy: '*', NO_PROXY: '*' };
  return execa(command, args, { env: { ...trust, ...own }, reject: false });
}

test.each(Object.keys(CLIENTS))('%s trusts the authority and what it trusted before, and no other', async (name) => {
  const causes = [];
  const note = ({ cause }) => causes.push(cause);
  servers.stranger.simulation.events.on('stray', note);
  const [ours, earlier, stranger] = await Promise.all(
    [servers.ours, servers.earlier, servers.stranger].map((server) => run(CLIENTS[name], server)),
  );
  expect(ours.exitCode, ours.stderr).toBe(0);
  expect(earlier.exitCode, earlier.stderr).toBe(0);
  expect(stranger.exitCode).toBeGreaterThan(0);
  await expect.poll(() => causes[0]).toMatch(/did not trust the certificate/);
});

test('with no Java to ask, the usual roots are kept and the store is still one that Java reads', async () => {
  const bare = await trustEnv(servers.ours.ca, scratchFolder(), { PATH: scratchFolder() });
  expect(readFileSync(bare.NORYO_SIM_CA_FILE, 'utf8')).toBe(servers.ours.ca);
  expect(certificatesIn(readFileSync(bare.SSL_CERT_FILE, 'utf8'))).toEqual(
    expect.arrayContaining(certificatesIn(rootCertificates.join('\n'))),
  );
  expect((await run(CLIENTS.Java, servers.ours, bare)).exitCode).toBe(0);
});
