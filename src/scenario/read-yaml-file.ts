import { type Document, isMap, isNode, isSeq, LineCounter } from 'yaml';
import type * as z from 'zod';
import type { FieldPath } from '../input/input-error.ts';
import { findName } from '../input/names.ts';
import { mistakesIn } from '../input/schema.ts';
import { fileError, MAX_ERRORS, placeIn } from './file-errors.ts';
import { parseYaml } from './parse-yaml.ts';
import { readText } from './read-text.ts';
import { type Refuse, valuesAsWritten } from './yaml-values.ts';

const MAX_FILE_MIB = 1;

export interface YamlFile<Value> {
  value: Value;
  /** `file:line` of a field, or of the nearest one above it that exists. */
  locate(path: FieldPath): string;
}

/** Reads and validates a YAML or JSON file. Every error names the file and, where there is one, the line. */
export function readYamlFile<Schema extends z.ZodType>(file: string, schema: Schema): YamlFile<z.output<Schema>> {
  const { value, lineOf } = readYaml(file, readText(file, MAX_FILE_MIB));
  const result = schema.safeParse(value ?? {});
  if (result.success) return { value: result.data, locate: (path) => placeIn(file, lineOf(path)) };
  const mistakes = mistakesIn(result.error).slice(0, MAX_ERRORS + 1);
  throw fileError(
    file,
    mistakes.map(({ path, message }) => ({ line: lineOf(path), message })),
  );
}

/** Reads the text of a file, or the part of it that starts at `firstLine`. */
export function readYaml(
  file: string,
  text: string,
  firstLine = 1,
): { value: unknown; lineOf(path: FieldPath): number | undefined } {
  const lineCounter = new LineCounter();
  const lineAt = (offset?: number): number | undefined =>
    offset === undefined ? undefined : lineCounter.linePos(offset).line + firstLine - 1;
  const refuse: Refuse = (message, offset) => {
    throw fileError(file, [{ line: lineAt(offset), message }]);
  };
  const document = parseYaml(text, lineCounter, refuse);
  return { value: valuesAsWritten(document, refuse), lineOf: (path) => lineAt(offsetOf(document, path)) };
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
