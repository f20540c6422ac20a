import { HIDDEN } from '../journal/headers.ts';

/** Hiding anything shorter would hide ordinary words too. */
const MIN_SECRET_LENGTH = 6;
const SECRET_WORD =
  '(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|(?:api|access|private|secret|license|noryo)[-_]?key)';
const SECRET_VARIABLE = new RegExp(`${SECRET_WORD}|(?:^|_)(?:key|pass|auth)$|_pwd$`, 'i');
/** Not a placeholder of `--env`, nor a variable for the shell. */
const VALUE = String.raw`(?![{$[])[^\s"'\\&,;}]+`;

/** Each keeps its first group, and hides the rest. */
const NAMED_SECRETS = [
  new RegExp(String.raw`(\b(?:Bearer|Basic) {1,8})(?=[^\s]{0,200}[\d_=])${VALUE}`, 'gi'),
  /((?<![\w-])(?:set-)?cookie: {0,8})[^\n"']+/gi,
  new RegExp(String.raw`(${SECRET_WORD}\\?["']? {0,8}(?:=>|[:=]) {0,8}\\?["'])(?![{$[])[^\n"'\\]+`, 'gi'),
  new RegExp(String.raw`(${SECRET_WORD}\\?["']? {0,8}[:=] {0,8})(?!Bearer |Basic |null\b|>)${VALUE}`, 'gi'),
  new RegExp(`(--[\\w-]{0,30}${SECRET_WORD} {1,8}["']?)(?!-)${VALUE}`, 'gi'),
  new RegExp(String.raw`(\b[A-Z\d_]{0,40}(?<!IDEMPOTENCY)_(?:KEY|PASS|PWD|AUTH)=["']?)${VALUE}`, 'g'),
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
];
/** Ours, and the shapes that common services give theirs. */
const KNOWN_SHAPES =
  /sim_(?:test|live)_[\w-]+|\b[a-z]{2,10}_(?:live|test)_[A-Za-z\d]{12,}|\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-)[\w-]{16,}|\bAKIA[A-Z\d]{16}|\beyJ[\w-]{8,}\.[\w.-]+/g;
/** A long run of letters and digits, unless it is one of our ids. */
const LONG_WORD = /(?<![A-Za-z\d]|\b(?:req|enr)_)[A-Za-z\d]{24,}/g;

/** Takes credentials out of text that is to be handed on. */
export interface Redactor {
  /** For requests and responses, where a long random word is likely to be an identifier. */
  data(text: string): string;
  /** For commands and their output, where it is taken for a token. */
  prose(text: string): string;
}

/** `variables` and `commandLines` are what the client was given. A secret in them is hidden wherever it turns up. */
export function redactor(variables: [string, string | undefined][], commandLines: string[] = []): Redactor {
  const named = commandLines.flatMap((line) =>
    NAMED_SECRETS.flatMap((pattern) => [...line.matchAll(pattern)].map(([all, name = '']) => all.slice(name.length))),
  );
  const known = [...variables.flatMap(([name, value = '']) => (SECRET_VARIABLE.test(name) ? value : [])), ...named]
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH && !/\{(url|key|dir|port|replica|run|slot)\}/i.test(secret))
    .sort((one, other) => other.length - one.length);
  const data = (text: string): string =>
    NAMED_SECRETS.reduce(
      (rest, pattern) => rest.replace(pattern, `$1${HIDDEN}`),
      known.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text).replace(KNOWN_SHAPES, HIDDEN),
    );
  const hideIfRandom = (word: string): string => (/\d/.test(word) && /\D/.test(word) ? HIDDEN : word);
  return { data, prose: (text) => data(text).replace(LONG_WORD, hideIfRandom) };
}
