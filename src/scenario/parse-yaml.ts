import { Composer, type CST, type Document, Lexer, type LineCounter, Parser } from 'yaml';
import { MAX_DEPTH, type Refuse } from './yaml-values.ts';

/** The library takes up to a kilobyte for each, so a file's size alone does not bound its cost. */
const MAX_TOKENS = 150_000;

// The library's checks for repeated names are quadratic, in a mapping and under the tag !!omap.
const OPTIONS = { schema: 'core', resolveKnownTags: false, uniqueKeys: false, merge: false } as const;

/** What comes along when a file is copied from a page or an editor. YAML's own errors would not name it. */
const PASTED: [RegExp, string][] = [
  [/^[ -]*(\w+:)?\u00a0/m, 'this line has a no-break space, as text from a web page may. Type a plain space instead.'],
  [/^```/m, 'this line is a Markdown fence. Remove it.'],
  [/^[ \t]*\/[/*]/m, 'comments start with #, in a JSON file too.'],
];

/** Parses one document, and gives up as soon as it is too long or too deep. */
export function parseYaml(text: string, lineCounter: LineCounter, refuse: Refuse): Document {
  const [first, second] = new Composer(OPTIONS).compose(boundedTokens(text, lineCounter, refuse), true, text.length);
  const document = first as Document;
  for (const [pattern, hint] of PASTED) {
    const offset = text.search(pattern);
    if (offset >= 0) refuse(hint, offset);
  }
  const flaw = document.errors[0] ?? document.warnings[0];
  if (flaw?.code === 'TAB_AS_INDENT') refuse('YAML is indented with spaces. Replace the tabs.', flaw.pos[0]);
  if (flaw) {
    const hint = 'Check the indentation and brackets, and quote text that has : # * ! or {.';
    refuse(`${flaw.message.slice(0, 200)}. ${hint}`, flaw.pos[0]);
  }
  if (second) refuse('there is a second document here. Give each its own file.', second.range[0]);
  return document;
}

function* boundedTokens(text: string, lineCounter: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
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
