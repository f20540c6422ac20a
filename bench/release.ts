import { mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../src/package-root.ts';
import { scratchFolder } from './scratch.ts';

const LATEST_RELEASE = '86e5aa3';

/** Builds the latest release from git, with today's packages, and gives its folder. */
export async function builtRelease(): Promise<string> {
  const folder = mkdtempSync(join(scratchFolder(), 'release-'));
  await execa('git', ['archive', LATEST_RELEASE], { cwd: packagePath('.'), encoding: 'buffer' }).pipe('tar', [
    '-x',
    '-C',
    folder,
  ]);
  symlinkSync(packagePath('node_modules'), join(folder, 'node_modules'));
  await execa(process.execPath, ['scripts/build.mjs'], { cwd: folder });
  return folder;
}
