import { Composer, type CST, type Document, isMap, isNode, isSeq, Lexer, LineCounter, Parser } from 'yaml';
import type * as z from 'zod';
import type { FieldPath } from '../../base/input/input-error.ts';
import { findName } from '../../base/input/names.ts';
import { mistakesIn } from '../../base/input/schema.ts';
import { fileError, type Located, MAX_ERRORS, placeIn } from './file-errors.ts';
import { readText } from './read-text.ts';
import { MAX_DEPTH, type Refuse, valuesAsWritten } from './yaml-values.ts';

/** The library takes up to a kilobyte for each token and has no limit of its own, so a file's size is no bound. */
const MAX_TOKENS = 150_000;
// The library's checks for repeated names are quadratic, in a mapping and under the tag !!omap.
const OPTIONS = { schema: 'core', resolveKnownTags: false, uniqueKeys: false, merge: false } as const;

/** Mistakes that come with pasted text. YAML's own errors would not name them. */
const PASTED: [RegExp, string][] = [
  [/^[ -]*(\w+:)?\u00a0/m, 'this line has a no-break space, as text from a web page may. Type a plain space instead.'],
  [/^```/m, 'this line is a Markdown fence. Remove it.'],
  [/^[ \t]*\/[/*]/m, 'comments start with #, in a JSON file too.'],
];
const SYNTAX_HINT = 'Check the indentation and brackets, and quote text that has : # * ! or {.';

/** Reads and validates a YAML or JSON file. `locate` gives a field's `file:line`, as every error does. */
export function readYamlFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
): { value: z.output<Schema>; locate(path: FieldPath): string } {
  const { value, lineOf } = readYaml(file);
  const result = schema.safeParse(value ?? {});
  if (result.success) return { value: result.data, locate: (path) => placeIn(file, lineOf(path)) };
  const mistakes = mistakesIn(result.error).slice(0, MAX_ERRORS + 1);
  const errors = mistakes.map(({ path, message }) => ({ line: lineOf(path), message }));
  throw fileError(file, errors);
}

/** Reads a file, or the part of its text that starts at `firstLine`. */
export function readYaml(file: string, text: string = readText(file), firstLine = 1): Located {
  const lines = new LineCounter();
  const lineAt = (offset?: number): number | undefined =>
    offset === undefined ? undefined : lines.linePos(offset).line + firstLine - 1;
  const refuse: Refuse = (message, offset) => {
    throw fileError(file, [{ line: lineAt(offset), message }]);
  };
  const [first, second] = new Composer(OPTIONS).compose(boundedTokens(text, lines, refuse), true, text.length);
  const document = first as Document;
  for (const [pattern, hint] of PASTED) if (pattern.test(text)) refuse(hint, text.search(pattern));
  const flaw = document.errors[0] ?? document.warnings[0];
  if (flaw?.code === 'TAB_AS_INDENT') refuse('YAML is indented with spaces. Replace the tabs.', flaw.pos[0]);
  if (flaw) refuse(`${flaw.message.slice(0, 200)}. ${SYNTAX_HINT}`, flaw.pos[0]);
  if (second) refuse('there is a second document here. Give each its own file.', second.range[0]);
  return { value: valuesAsWritten(document, refuse), lineOf: (path) => lineAt(offsetOf(document.contents, path)) };
}

function* boundedTokens(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let tokens = 0;
  for (const lexeme of new Lexer().lex(text)) {
    // Escapes count too, since each bad one becomes an error with a stack trace.
    tokens += lexeme.startsWith('"') ? lexeme.split('\\').length : 1;
    if (tokens > MAX_TOKENS) refuse(`the file passes ${MAX_TOKENS} YAML tokens here. Split it.`, parser.offset);
    yield* parser.next(lexeme);
    // Besides its collections, the stack holds the document and a scalar.
    if (parser.stack.length > MAX_DEPTH + 2) refuse('this is nested too deeply.', parser.offset);
  }
  yield* parser.end();
}

/** `marker` is what stands for the node in an error: its name, if it has one. */
function offsetOf(node: unknown, [part, ...rest]: FieldPath, marker: unknown = node): number | undefined {
  const pair = isMap(node) ? node.items.find(({ key }) => findName(String(key), [String(part)])) : undefined;
  const next = isSeq(node) ? node.items[Number(part)] : pair?.key;
  if (part !== undefined && isNode(next)) return offsetOf(pair ? pair.value : next, rest, next);
  return isNode(marker) ? marker.range?.[0] : undefined;
}
