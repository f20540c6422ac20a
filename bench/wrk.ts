import { randomInt } from 'node:crypto';
import { execa } from 'execa';
import { CREATE_PATH } from '../src/noryo/contract/call.ts';
import { packagePath } from '../src/package-root.ts';

/** Calls a second on 20 kept-alive connections. A load written in Node would itself hold a bare server back. */
export async function wrk(origin: string, seconds: number): Promise<number> {
  const options = ['--threads', '1', '--connections', '20', '--duration', `${seconds}s`];
  const script = ['--script', packagePath('bench/creates.lua'), origin + CREATE_PATH, '--', String(randomInt(2 ** 31))];
  const { stdout, code } = await execa('wrk', [...options, ...script], { reject: false });
  if (code === 'ENOENT') throw new Error('This benchmark needs wrk. On Debian: apt-get install wrk');
  const perSecond = /Requests\/sec:\s*([\d.]+)/.exec(stdout)?.[1];
  if (perSecond === undefined || /Non-2xx|Socket errors/.test(stdout))
    throw new Error(`not every call got a 200:\n${stdout}`);
  return Number(perSecond);
}
