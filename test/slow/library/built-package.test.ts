import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.ts';

// Run from the root, the package finds itself by name, through its own exports.
const node = (source, ...flags) => execa(process.execPath, [...flags, '--eval', source], { cwd: ROOT });

test('after close, with attempts hung, held, waiting and delayed, the process ends by itself', async () => {
  const { stdout } = await node(
    `import { startSimulator } from 'noryo-sim';
     const faults = ['hang', 'stall-body', { fault: 'slow-engine', delay: '1h' }, 'hold'];
     const sim = await startSimulator({ faults, settings: { engineBound: '1h', keyWaitBound: '1h' } });
     const calls = [];
     for (const key of ['a', 'b', 'c', 'd', 'd']) {
       const request = { method: 'POST', headers: { 'Idempotency-Key': key }, body: '{"descriptor":"X"}' };
       calls.push(fetch(sim.url + '/merchant/v1/enrichments', request).then((response) => response.text()));
       while ((await sim.attempts()).length < calls.length) await new Promise(setImmediate);
     }
     const ended = Promise.allSettled(calls);
     console.log((await sim.attempts()).map(({ state }) => state).join());
     await sim.close();
     console.log((await ended).map(({ status }) => status).join());`,
    '--input-type=module',
  );
  expect(stdout.split('\n')).toEqual(['hung,hung,running,held,waiting', Array(5).fill('rejected').join()]);
});

test.each(['await import', 'require'])(
  'the library loads by %s, with no ink, react, chalk or commander',
  async (load) => {
    const { stdout } = await node(
      `const session = new (require('node:inspector').Session)();
     session.connect();
     session.on('Debugger.scriptParsed', ({ params }) => console.log(params.url));
     (async () => {
       const { startSimulator, connectSimulator } = ${load}('noryo-sim');
       const sim = await startSimulator({ scenario: 'hang' });
       await (await connectSimulator(sim.url)).ledger();
       await sim.close();
       session.post('Debugger.enable');
     })();`,
    );
    expect(stdout).toContain('node_modules/better-sqlite3');
    expect(stdout).not.toMatch(/node_modules\/(ink|react|chalk|commander|execa)\//);
  },
);

test('a wrong fault name or option is a compile error', async () => {
  const flags = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext', '--types', 'node', '--skipLibCheck'];
  const { stdout, exitCode } = await execa('tsc', [...flags, 'test/slow/library/typed-usage.ts'], {
    cwd: ROOT,
    preferLocal: true,
    reject: false,
  });
  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 0 });
});

test('the published types need no package but vitest, so they compile without skipLibCheck', () => {
  const dist = join(ROOT, 'dist');
  const types = readdirSync(dist).filter((file) => /\.d\.[cm]ts$/.test(file));
  const imports = types.flatMap(
    (file) => readFileSync(join(dist, file), 'utf8').match(/(?<=^import (?:.* from )?")[^."][^"]*/gm) ?? [],
  );
  expect(imports).toEqual(['vitest']);
});
