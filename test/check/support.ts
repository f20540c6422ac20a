import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cli, ROOT } from '../support/cli.ts';

export const MODEL = [process.execPath, join(ROOT, 'examples/clients/fetch.mjs')];

/** The command of a client with these traits and flaws. See client.mjs. */
export const clientWith = (traits) => [
  process.execPath,
  join(ROOT, 'test/check/client.mjs'),
  ...traits.split(' ').filter(Boolean),
];
export const script = (source) => [process.execPath, '-e', source];
export const only = (...trials) => trials.flatMap((trial) => ['--scenario', trial]);

/** Runs `check` or `fuzz` with `--json`. `found` has each trial's errors, and `warned` its warnings. */
export async function judged(verb, flags, command) {
  const { stdout, stderr, exitCode } = await cli([verb, '--json', ...flags, '--', ...command]);
  if (stdout === '') throw new Error(stderr);
  const report = JSON.parse(stdout);
  const bySeverity = (wanted) => {
    const named = report.trials.map(({ name, findings }) => [
      name,
      [...new Set(findings.filter(({ severity }) => severity === wanted).map(({ mistake }) => mistake))],
    ]);
    return Object.fromEntries(named.filter(([, mistakes]) => mistakes.length > 0));
  };
  return { ...report, exitCode, found: bySeverity('error'), warned: bySeverity('warning'), last: report.trials.at(-1) };
}

/** A scratch folder for a concurrent test, which must clean up through its own context. */
export function folderFor({ onTestFinished }) {
  const folder = mkdtempSync(join(tmpdir(), 'noryo-sim-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
