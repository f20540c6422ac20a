import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commandProgram } from '../../../src/check/worker/process-program.ts';
import { tracersOf } from '../../../src/check/worker/process-table.ts';
import { CHOICES, findStrace } from '../../../src/check/worker/trace/strace.ts';
import { readTraceLine } from '../../../src/check/worker/trace/trace-line.ts';
import { Tracer } from '../../../src/check/worker/trace/tracer.ts';
import { scratchFolder } from '../../support/cli.ts';

const { path: strace } = await findStrace();
const WRITE_TWENTY = `const out = fs.openSync(process.argv[1], 'w');
  for (let n = 0; n < 20; n += 1) fs.writevSync(out, Array(Number(process.argv[2])).fill(Buffer.alloc(600)))`;

/** How many writes a program has made, when a listener that stalls at its seventh kills it. */
async function writesBeforeTheKill(buffers, holdsLinesUpTo) {
  const file = join(scratchFolder(), 'out');
  let seen = 0;
  function onLine(line) {
    const call = readTraceLine(line);
    if (!call?.name?.startsWith('write') || call.target.path !== file || ++seen !== 7) return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    running.kill('SIGKILL');
  }
  const tracer = new Tracer({ strace, choice: CHOICES.writes, holdsLinesUpTo, onLine });
  onTestFinished(() => tracer.close());
  const [program, ...words] = [...tracer.wrapper(), process.execPath, '-e', WRITE_TWENTY, file, String(buffers)];
  const running = execa(program, words, { reject: false, stdio: 'ignore' });
  await running;
  return readFileSync(file).length / 600 / buffers;
}

describe.runIf(strace)('a traced program', () => {
  test.for([
    ['a short line', 1, 4000],
    ['a line longer than the pipe', 100, 250_000],
  ])('stays in a call with %s until we have acted', async ([, buffers, longestLine]) => {
    expect(await writesBeforeTheKill(buffers, longestLine)).toBe(7);
  });

  test('dies when it is killed, though its strace is stuck', async () => {
    const tracer = new Tracer({ strace, choice: CHOICES.connections, onLine() {} });
    onTestFinished(() => tracer.close());
    const output = new PassThrough();
    const program = commandProgram([process.execPath, '-e', 'console.log(process.pid); setInterval(() => {}, 99)']);
    const running = tracer.traced(program).start({ env: {}, onOutput: (chunk) => output.write(chunk) });
    const [stuck] = tracersOf(Number(await once(output, 'data')));
    process.kill(stuck, 'SIGSTOP');
    running.kill('SIGKILL');
    expect(await running.exited).toBe(137);
  });
});
