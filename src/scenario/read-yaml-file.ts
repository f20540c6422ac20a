import { closeSync, openSync, readSync } from 'node:fs';
import { type Document, isMap, isNode, isSeq, LineCounter } from 'yaml';
import type * as z from 'zod';
import { type FieldPath, InputError, messageOf } from '../input/input-error.ts';
import { findName } from '../input/names.ts';
import { printable } from '../input/printable.ts';
import { validate } from '../input/schema.ts';
import { parseYaml } from './parse-yaml.ts';
import { type Refuse, valuesAsWritten } from './yaml-values.ts';

const MAX_FILE_BYTES = 1024 * 1024;

export interface YamlFile<Value> {
  value: Value;
  /** `file:line` of a field, or of the nearest one above it that exists. */
  locate(path: FieldPath): string;
}

/** Reads and validates a YAML or JSON file. Every error names the file and, where there is one, the line. */
export function readYamlFile<Schema extends z.ZodType>(file: string, schema: Schema): YamlFile<z.output<Schema>> {
  const lineCounter = new LineCounter();
  const place = (offset?: number): string =>
    printable(file) + (offset === undefined ? '' : `:${lineCounter.linePos(offset).line}`);
  const refuse: Refuse = (message, offset) => {
    throw new InputError(`${place(offset)}: ${printable(message)}`);
  };

  const document = parseYaml(readText(file), lineCounter, refuse);
  const locate = (path: FieldPath): string => place(offsetOf(document, path));
  const written = valuesAsWritten(document, refuse);
  try {
    return { value: validate(schema, written ?? {}), locate };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${locate(error.path)}: ${error.message}`) : error;
  }
}

function readText(file: string): string {
  const bytes = readHead(file);
  if (bytes.length > MAX_FILE_BYTES) throw new InputError(`${printable(file)}: the file is over 1 MiB. Split it.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${printable(file)}: the file is not UTF-8. Save it as UTF-8.`);
  }
}

/** One byte more than the limit, at most: a pipe has no size to ask for. */
function readHead(file: string): Buffer {
  const buffer = Buffer.allocUnsafe(MAX_FILE_BYTES + 1);
  let handle: number | undefined;
  try {
    handle = openSync(file, 'r');
    let length = 0;
    for (let count = 1; count > 0; length += count)
      count = readSync(handle, buffer, length, buffer.length - length, null);
    return buffer.subarray(0, length);
  } catch (error) {
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ''] ?? printable(messageOf(error));
    throw new InputError(`cannot read ${printable(file)}: ${cause}. Check the path.`);
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

function offsetOf(document: Document, path: FieldPath): number | undefined {
  let node: unknown = document.contents;
  let found = isNode(node) ? node : undefined;
  for (const part of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => findName(String(key), [String(part)])) : undefined;
    const marker = isSeq(node) ? node.items[Number(part)] : pair?.key;
    if (!isNode(marker)) break;
    found = marker;
    node = pair ? pair.value : marker;
  }
  return found?.range?.[0];
}
