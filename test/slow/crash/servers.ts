import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { reservePort } from '../../../src/check/free-port.ts';

/** Debian's, which is the one that has Debian's drivers. */
export const PYTHON = '/usr/bin/python3';
const POSTGRES = '/usr/lib/postgresql';
export const postgresBin = existsSync(POSTGRES) ? join(POSTGRES, readdirSync(POSTGRES).at(-1), 'bin') : null;
export const works = async (...words) => !(await execa(words[0], words.slice(1), { reject: false })).failed;

/** Resolves once the server has said that it is ready, with the function that stops it. */
async function started(server, stream, folder?) {
  for await (const line of createInterface({ input: server[stream] })) {
    if (!/ready to accept connections/i.test(line)) continue;
    server[stream].resume();
    return async () => {
      server.kill('SIGINT');
      await server;
      if (folder) rmSync(folder, { recursive: true });
    };
  }
  throw new Error(`the server did not start: ${(await server).message}`);
}

export async function startRedis(password) {
  const { port } = await reservePort();
  const words = [
    '--bind',
    '127.0.0.1',
    '--port',
    String(port),
    '--save',
    '',
    '--databases',
    '256',
    '--requirepass',
    password,
  ];
  return { port, stop: await started(execa('redis-server', words, { reject: false }), 'stdout') };
}

/** On TCP, with or without TLS, and on a socket in `folder`. It refuses to run as root. */
export async function startPostgres() {
  const [{ port }, folder] = [await reservePort(), mkdtempSync(join(tmpdir(), 'noryo-sim-postgres-'))];
  chmodSync(folder, 0o777);
  const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const run = (file, words, options = {}) => execa(file, words, { cwd: folder, ...nobody, ...options });
  await run(join(postgresBin, 'initdb'), ['-D', 'data', '-U', 'test', '-A', 'trust', '--no-sync']);
  const certificate = ['-subj', '/CN=localhost', '-keyout', 'data/server.key', '-out', 'data/server.crt'];
  await run('openssl', ['req', '-x509', '-nodes', '-newkey', 'rsa:2048', ...certificate]);
  const words = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', folder, '-l', '-F'];
  const server = run(join(postgresBin, 'postgres'), words, { reject: false, env: { LC_ALL: 'C' } });
  return { port, folder, stop: await started(server, 'stderr', folder) };
}
