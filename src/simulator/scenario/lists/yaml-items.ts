import { fileError, type Located } from '../file-errors.ts';
import { countLineBreaks } from '../read-text.ts';
import { readYaml } from '../read-yaml.ts';

/** The YAML library takes some hundred times a text's size in memory, so a long list is read in parts. */
const PART_LENGTH = 128 * 1024;

export function* yamlItems(file: string, text: string): Generator<Located> {
  let firstLine = 1;
  for (const part of partsOf(text)) {
    const { value, lineOf } = readYaml(file, part, firstLine);
    if (value === null) continue;
    if (!Array.isArray(value)) {
      const message =
        'expected a list, each item on a line that starts with -. The name of a CSV file must end in .csv.';
      throw fileError(file, [{ line: lineOf([]), message }]);
    }
    yield* value.map((item, index): Located => ({ value: item, lineOf: (path) => lineOf([index, ...path]) }));
    firstLine += countLineBreaks(part);
  }
}

/** Cuts only before a dash that is indented as the first one is. In YAML, that can only start an item of the list. */
function* partsOf(text: string): Generator<string> {
  let start = 0;
  let listIndent: string | undefined;
  for (const { 1: indent, index } of text.matchAll(/(?<=^|\n)( *)-\s/g)) {
    if (indent === listIndent && index - start >= PART_LENGTH) {
      yield text.slice(start, index);
      start = index;
    }
    listIndent ??= indent;
  }
  yield text.slice(start);
}
