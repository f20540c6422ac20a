import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function scratchFolder(): string {
  const scratch = mkdtempSync(join(tmpdir(), 'noryo-sim-bench-'));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  return scratch;
}
