import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../src/package-root.ts';
import { makeCredentials } from '../src/server/http/tls/make-credentials.ts';
import { inRounds, printMedians, printRatio } from './rounds.ts';
import { launch, noryoSim } from './servers.ts';
import { wrk } from './wrk.ts';

const WARM_UP_SECONDS = 5;
const ROUND_SECONDS = 3;

/** Calls a second with a nested answer, against our own shape. */
export async function wireThroughput(): Promise<void> {
  const servers = {
    plain: await launch(noryoSim()),
    wire: await launch(noryoSim('--wire', packagePath('test/fixtures/wires/nested.yaml'))),
  };
  for (const { url } of Object.values(servers)) await wrk(url, WARM_UP_SECONDS);
  const results = await inRounds(servers, 7, ({ url }) => wrk(url, ROUND_SECONDS));
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  printMedians(results, 'calls a second');
  printRatio(results, 'wire', 'plain');
}

/** Calls a second on kept-alive TLS connections, against a simulator that serves none. */
export async function tlsThroughput(): Promise<void> {
  const { cert, key } = await makeCredentials();
  const folder = mkdtempSync(join(tmpdir(), 'noryo-sim-bench-'));
  const [certFile, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, key);
  const plain = await launch(noryoSim());
  const secure = await launch(noryoSim('--cert', certFile, '--key', keyFile));
  rmSync(folder, { recursive: true });

  const targets = { plain: plain.url, TLS: secure.url.replace('http', 'https') };
  for (const url of Object.values(targets)) await wrk(url, WARM_UP_SECONDS);
  const results = await inRounds(targets, 7, (url) => wrk(url, ROUND_SECONDS));
  await Promise.all([plain.stop(), secure.stop()]);
  printMedians(results, 'calls a second');
  printRatio(results, 'TLS', 'plain');
}
