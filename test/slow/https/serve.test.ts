import { X509Certificate } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import * as realTime from '../../../src/base/time/real-time.ts';
import { readCredentials } from '../../../src/server/http/tls/credentials.ts';
import { makeCredentials } from '../../../src/server/http/tls/make-credentials.ts';
import { cli, scratchFile, serve } from '../../support/cli.ts';
import { CREATE, client } from '../../support/simulator.ts';

async function curl({ url, caFile }) {
  const call = ['-H', 'Idempotency-Key: k', '-d', '{"descriptor":"LIDL"}', url + CREATE];
  const args = ['--noproxy', '*', '--max-time', '2', '--cacert', caFile, ...call];
  return (await execa('curl', args, { reject: false })).exitCode;
}

test('curl meets each wire fault through TLS as it does without', async () => {
  const faults = ['stall-connection', 'drop-response', 'drop-response:close=clean', 'cut-body', 'stall-body'];
  const { listening, child } = await serve(['--https', '--control-port', '0']);
  await cli(['inject', '--url', listening.controlUrl, ...faults]);
  const exitCodes = [];
  while (exitCodes.length <= faults.length) exitCodes.push(await curl(listening));
  expect(exitCodes).toEqual([28, 56, 52, 18, 28, 0]);

  expect((await cli(['inject', '--url', listening.url, 'refuse-connections:for=1h'])).exitCode).toBe(0);
  expect(await curl(listening)).toBe(7);
  await cli(['reset', '--url', listening.controlUrl]);
  expect(await curl(listening)).toBe(0);

  expect(readdirSync(dirname(listening.caFile))).toEqual(['ca.pem']);
  expect(readFileSync(listening.caFile, 'utf8')).not.toContain('PRIVATE');
  await cli(['inject', '--url', listening.url, 'refuse-connections:for=1h']);
  child.kill('SIGTERM');
  expect((await child).exitCode).toBe(0);
  expect(existsSync(listening.caFile)).toBe(false);
});

test("the user's own chain is served, however its file was saved", async () => {
  const { cert, key, ca } = await makeCredentials();
  const saved = (text) => `\ufeff${text}\n\n`.replaceAll('\n', ' \r\n');
  const files = [scratchFile('cert.pem', saved(cert + ca)), scratchFile('key.pem', Buffer.from(saved(key), 'utf16le'))];
  const { listening } = await serve(['--cert', files[0], '--key', files[1]]);
  expect(await curl(listening)).toBe(0);
});

test('a certificate or key that cannot be served gets one clear message', async () => {
  const [mine, other] = await Promise.all([makeCredentials(), makeCredentials()]);
  const now = vi.spyOn(realTime, 'wallMs').mockReturnValue(Date.parse('2001-01-01'));
  const old = await makeCredentials();
  now.mockRestore();
  const reading = (cert, key) => () => readCredentials(scratchFile('c.pem', cert), scratchFile('k.pem', key));
  expect(reading(old.cert, old.key)).toThrow(/^--cert: .* expired at 2002/);
  expect(reading(mine.cert, other.key)).toThrow(/^--key: .* is not the key of/);
  expect(reading(mine.key, mine.cert)).toThrow(/^--cert: .* holds no readable certificate/);
  expect(reading(mine.cert, mine.cert)).toThrow(/^--key: .* holds no readable private key/);
  for (const [args, message] of [
    [['--cert', 'missing.pem', '--key', 'missing.pem'], /^error: --cert: missing.pem cannot be read.*$/],
    [['--cert', 'missing.pem'], /^error: --cert and --key go together.*$/],
  ]) {
    expect(await cli(args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  }
});

test('the certificate names loopback and the host, and nothing else', async () => {
  const { subjectAltName } = new X509Certificate((await makeCredentials('sim.test')).cert);
  expect(subjectAltName).toBe('DNS:localhost, IP Address:127.0.0.1, IP Address:0:0:0:0:0:0:0:1, DNS:sim.test');
});

const RESETS = `
import socket, ssl, struct, sys
from concurrent.futures import ThreadPoolExecutor
context = ssl.create_default_context(cafile=sys.argv[2])
def call(number):
    raw = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    with context.wrap_socket(raw, server_hostname="localhost") as secure:
        secure.send(b"POST ${CREATE} HTTP/1.1\\r\\nHost: x\\r\\nContent-Length: 2\\r\\n\\r\\n{}")
list(ThreadPoolExecutor(10).map(call, range(200)))`;

test.runIf(process.platform === 'linux')('clients that reset their connections leave no descriptor open', async () => {
  const { listening, child } = await serve(['--https', '--quiet']);
  const sockets = () => readdirSync(`/proc/${child.pid}/fd`).length;
  await curl(listening);
  const before = sockets();
  await execa('python3', ['-c', RESETS, new URL(listening.url).port, listening.caFile]);
  await vi.waitFor(() => expect(sockets()).toBeLessThanOrEqual(before), 20_000);
});

test('a port that closes often over an answer that hangs gives no warning', async () => {
  const { listening, child } = await serve(['--https', '--quiet', '--control-port', '0', '--fault', 'hang']);
  const { control } = client({ url: listening.controlUrl });
  void client({ url: listening.url.replace('https', 'http') }).create({ key: 'k' });
  await vi.waitFor(async () => expect((await control('GET', '/attempts')).json.attempts).toHaveLength(1), 20_000);
  for (let closings = 0; closings < 15; closings += 1) {
    const { id } = (await control('POST', '/faults', { fault: 'refuse-connections', for: '1h' })).json;
    expect((await control('DELETE', `/faults/${id}`)).status).toBeLessThan(300);
  }
  child.kill('SIGTERM');
  expect((await child).stderr).toBe('');
});
