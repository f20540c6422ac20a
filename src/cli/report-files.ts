import { resolve } from 'node:path';
import type { Option } from 'commander';
import { InputError } from '../base/input/input-error.ts';
import { printable } from '../base/input/printable.ts';
import type { RunReport } from '../report/run-report.ts';
import { flag, notEmpty } from './flags.ts';

export interface ReportFileFlags {
  html?: string;
  markdown?: string;
  junit?: string;
}

export function reportFileFlags(): [html: Option, markdown: Option] {
  return [
    flag('--html <file>', 'also write a page with a timeline for each finding', notEmpty),
    flag('--markdown <file>', 'also write Markdown, as for a pull request', notEmpty),
  ];
}

/** Sees now that the files can be written. Returns the function that writes them and gives those that it could, or null if none is wanted. */
export async function reportFiles(flags: ReportFileFlags): Promise<((report: RunReport) => string[]) | null> {
  const wanted = (['junit', 'markdown', 'html'] as const).flatMap((name) => {
    const file = flags[name];
    return file === undefined ? [] : { name, file };
  });
  if (wanted.length === 0) return null;
  const files = wanted.map(({ file }) => resolve(file));
  const shared = files.find((file, index) => files.indexOf(file) < index);
  if (shared) throw new InputError(`two reports would be written to ${printable(shared)}. Give each its own file.`);
  const { outputFile } = await import('./output-file.ts');
  const views = {
    junit: (await import('../report/check-junit.ts')).checkJunit,
    markdown: (await import('../report/markdown.ts')).markdownOf,
    html: (await import('../report/page/page.ts')).htmlOf,
  };
  const writers = wanted.map(({ name, file }) => ({ name, write: outputFile(`--${name}`, file) }));
  return (report) => writers.flatMap(({ name, write }) => (write(views[name](report)) ? name : []));
}
