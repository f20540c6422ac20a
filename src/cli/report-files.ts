import { resolve } from 'node:path';
import type { Option } from 'commander';
import { InputError } from '../input/input-error.ts';
import { printable } from '../input/printable.ts';
import type { ClientInputs } from '../report/redact-record.ts';
import type { RunRecord } from '../report/run-record.ts';
import { flag, notEmpty } from './flags.ts';

export interface ReportFileFlags {
  html?: string;
  markdown?: string;
}

export function reportFileFlags(): [html: Option, markdown: Option] {
  return [
    flag('--html <file>', 'also write a page with a timeline for each finding', notEmpty),
    flag('--markdown <file>', 'also write Markdown, as for a pull request', notEmpty),
  ];
}

/** Sees now that the files can be written, and returns the function that writes them. Null if none is wanted. */
export async function reportFiles(
  { html, markdown, junit }: ReportFileFlags & { junit?: string },
  inputs?: ClientInputs,
): Promise<((record: RunRecord) => { hasPage: boolean }) | null> {
  if (!html && !markdown) return null;
  const files = [html, markdown, junit].flatMap((file) => (file ? resolve(file) : []));
  const shared = files.find((file, index) => files.indexOf(file) < index);
  if (shared) throw new InputError(`two reports would be written to ${printable(shared)}. Give each its own file.`);
  const { outputFile } = await import('./output-file.ts');
  const { markdownOf } = await import('../report/markdown.ts');
  const { htmlOf } = await import('../report/page/page.ts');
  const { redactRecord } = await import('../report/redact-record.ts');
  const writePage = html ? outputFile('--html', html) : null;
  const writeMarkdown = markdown ? outputFile('--markdown', markdown) : null;
  return (record) => {
    const safe = redactRecord(record, inputs);
    writeMarkdown?.(markdownOf(safe));
    return { hasPage: writePage?.(htmlOf(safe)) ?? false };
  };
}
