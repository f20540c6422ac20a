// Started by check, which tells it of each process and folder as that comes (+) and goes (-). If check is killed, its
// end of the pipe closes, and this removes what is left.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';

const listed = new Set();
for await (const line of createInterface({ input: process.stdin })) {
  if (line.startsWith('+')) listed.add(line.slice(1));
  else listed.delete(line.slice(1));
}

/** Whatever has gone already, or is not ours to touch, is passed over. */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const leftovers = [...listed].flatMap((json) => attempt(() => JSON.parse(json)) ?? []);
const all = (kind) => leftovers.flatMap((leftover) => leftover[kind] ?? []);

for (const group of all('group')) {
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(group), '/t', '/f']);
  else attempt(() => process.kill(-group, 'SIGKILL'));
}
for (const pid of attempt(() => readdirSync('/proc')) ?? []) {
  const marks = ['environ', 'limits'].map((file) => attempt(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'))).join();
  if (all('mark').some((mark) => marks.includes(mark))) attempt(() => process.kill(Number(pid), 'SIGKILL'));
}
for (const folder of all('folder')) attempt(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
