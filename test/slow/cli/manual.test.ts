import { copyFileSync, cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { SUITES } from '../../../src/check/trials/list.ts';
import { makeCredentials } from '../../../src/server/http/tls/make-credentials.ts';
import { BIN, OWN_SESSION, ROOT, scratchFolder, serve } from '../../support/cli.ts';
import { blocksIn, MANUAL, read } from '../../support/manual.ts';

const commandsIn = (page) =>
  blocksIn(page, 'sh')
    .flatMap((block) => block.replaceAll('\\\n', '').split('\n'))
    .map((line) => line.replace(/^npx |\s+#.*/g, ''))
    .filter((line) => /^(noryo-sim|curl)( |$)/.test(line));

// A reader's own program. It takes a 201 and reads no field, so that it suits the manual's wire too.
const SYNC_PY = read('examples/clients/stdlib.py')
  .replaceAll('== 200', 'in (200, 201)')
  .replace(/print\(result.*/, 'print(result)');

/** A folder with the files that the manual's commands name. Those that a page shows are taken from that page. */
async function readersFolder() {
  const folder = scratchFolder();
  const write = (name, text) => writeFileSync(join(folder, name), text, { mode: 0o755 });
  const firstYaml = (page) => blocksIn(`docs/${page}.md`, 'yaml')[0];
  const { cert, key } = await makeCredentials();

  cpSync(join(ROOT, 'examples/worker'), folder, { recursive: true });
  copyFileSync(join(ROOT, 'examples/clients/fetch.mjs'), join(folder, 'sync.mjs'));
  for (const name of ['examples', 'node_modules']) symlinkSync(join(ROOT, name), join(folder, name));
  mkdirSync(join(folder, 'bin'));
  symlinkSync(BIN, join(folder, 'bin/noryo-sim'));
  write('sync.py', SYNC_PY);
  write('show-rows.sh', '#!/bin/sh\necho transaction_id,merchant; echo tx-1,Blue Bottle Coffee');
  write('check.yaml', firstYaml('workers'));
  write('wire.yaml', firstYaml('wire'));
  write('mine.yaml', firstYaml('scenarios'));
  write('merchants.yaml', firstYaml('merchants'));
  write('cert.pem', cert);
  write('key.pem', key);
  return folder;
}

/** Other tests run whole suites and searches. Here one trial shows that the flags and files are right. */
function shortened(line) {
  if (line.startsWith('noryo-sim fuzz')) return line.replace('fuzz', 'fuzz --depth 1');
  const suiteFlag = new RegExp(` --suite (all|${Object.keys(SUITES).join('|')})\\b`);
  return line.replace(suiteFlag, '').replace(/^noryo-sim check/, '$& --scenario settled-500');
}

/** For a command that runs until it is stopped. */
async function firstLineOf(line, options) {
  const running = execa('sh', ['-c', `exec ${line}`], options);
  onTestFinished(() => void running.kill());
  const { value } = await createInterface({ input: running.stdout })[Symbol.asyncIterator]().next();
  return value ?? (await running).all;
}

const onFreePorts = (line) => `${line.replace(/--control-port \d+/, '--control-port 0')} --port 0 --json --quiet`;

const NEEDS_SIMULATOR = /^(curl|noryo-sim (status|tail|inject|disarm|release|advance|report|save|reset))/;

/** Aims such a line at a simulator that has seen a sound call, and has a rule to disarm. */
async function aimedAtSimulator(line) {
  const { url } = await serve(['--fault', 'slow-response:delay=1ms']);
  const body = '{"descriptor": "LIDL", "external_transaction_id": "tx-0"}';
  const call = { method: 'POST', headers: { 'Idempotency-Key': 'k0' }, body };
  const { id } = await (await fetch(`${url}/merchant/v1/enrichments`, call)).json();
  const aimed = line.replace(/http:\/\/127\.0\.0\.1:\d+/, url).replace('RESULT_ID', id);
  if (line.startsWith('curl')) return `${aimed} --fail --noproxy '*'`;
  return line.includes('--url') ? aimed : aimed.replace(/^noryo-sim \w+/, `$& --url ${url}`);
}

// The exercise's starter is meant to fail, which test/slow/workshop/ sees.
const PAGES = ['README.md', ...MANUAL]
  .map((page) => [page, commandsIn(page).filter((line) => !line.endsWith('client.py'))])
  .filter(([, lines]) => lines.length > 0);

const hasPrograms = !(await execa('sh', ['-c', 'command -v python3 && command -v curl'], { reject: false })).failed;

test.runIf(hasPrograms).each(PAGES)('the commands of %s work', async (_page, lines) => {
  const cwd = await readersFolder();
  const env = { PATH: join(cwd, 'bin') + delimiter + process.env.PATH };
  const options = { cwd, env, all: true, reject: false, stdin: 'ignore' };
  for (const line of lines) {
    if (/^noryo-sim($| --| serve)/.test(line)) {
      expect(await firstLineOf(onFreePorts(line), options), line).toContain('"event":"listening"');
    } else if (line.startsWith('noryo-sim tail')) {
      expect(await firstLineOf(await aimedAtSimulator(line), options), line).toContain('k0');
    } else {
      // A search that finds nothing saves nothing, so the line that replays its finding is given one.
      if (line.includes('--scenario broken.yaml')) writeFileSync(join(cwd, 'broken.yaml'), 'faults: [settled-500]');
      const runnable = NEEDS_SIMULATOR.test(line) ? await aimedAtSimulator(line) : shortened(line);
      const ran = await execa('sh', ['-c', runnable], { ...options, ...OWN_SESSION });
      expect(ran.exitCode, `${line}\n${ran.all}`).toBe(0);
    }
  }
});
