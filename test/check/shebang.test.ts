import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commandProgram } from '../../src/check/worker/process-program.ts';
import { scratchFile } from '../support/cli.ts';

function run(script) {
  const file = scratchFile('sync', script);
  chmodSync(file, 0o755);
  return commandProgram([file]).start({ env: {}, onOutput() {} }).exited;
}

test.each(['#!/bin/sh', '#!/usr/bin/env sh', '#! /bin/sh'])('%s with CRLF is refused, with the cause', async (line) => {
  await expect(run(`${line}\r\nexit 7\r\n`)).rejects.toThrow('its #! line ends in CRLF');
  expect(await run(`${line}\nexit 7\n`)).toBe(7);
});

test('a CRLF script that the system can run is run', async () => {
  expect(await run('#!/usr/bin/env -S node\r\nprocess.exit(7);\r\n')).toBe(7);
});

test('a missing interpreter is named', async () => {
  await expect(run('#!/no/such/python\n')).rejects.toThrow('its #! line names "/no/such/python"');
});
