import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.ts';

export const read = (file) => readFileSync(join(ROOT, file), 'utf8');

export const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);

/** The pages for users, without those for contributors. */
export const MANUAL = filesIn('docs', '.md');

export const blocksIn = (page, language) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```/gms)].filter((block) => block[1] === language).map((block) => block[2]);
