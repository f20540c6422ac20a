import querystring from 'node:querystring';
import { printable } from '../input/printable.ts';
import { HIDDEN } from '../journal/headers.ts';

/** Hiding anything shorter would hide ordinary words too. */
const MIN_LENGTH = 4;
const SECRET_NAME = /token|secret|passw|passphrase|credential|cookie|key$|(^|_)(pass|auth)(_|$)|_pwd$/i;
/** Up to the last `@` of its word, since a password may have any character. */
const IN_URL = /(?<=:\/\/[^\s:/@]{0,200}:)\S{1,1000}(?=@)/g;
const AFTER_ITS_NAME = /(?<=(?:^|[?&; ])password=)[^&;\s]+/gi;
const IN_QUERY = /(?<=[?&]password=)[^&\s"']+/gi;
const PLACEHOLDER = /\{(?:url|key|dir|port|replica|run|slot)\}/i;
const CUT = '…';

/**
 * Returns the function that hides secrets in what a client printed: the values of variables with a secret's name, and
 * the passwords in URLs.
 * @param lines The shell lines and words with which it was run, whose URLs may have passwords too.
 */
export function secretHider(
  variables: [string, string | undefined][],
  lines: string[] = [],
): (output: string) => string {
  const values = variables.map(([, value = '']) => value);
  const passwords = [...values, ...lines].flatMap((text) => [
    ...(text.match(IN_URL) ?? []),
    ...(text.match(AFTER_ITS_NAME) ?? []),
  ]);
  const named = variables.flatMap(([name, value = '']) => (SECRET_NAME.test(name) ? value : []));
  const secrets = [...new Set([...named, ...passwords].flatMap(spellingsOf))].filter(
    ({ length }) => length >= MIN_LENGTH,
  );

  return (output) => {
    const isHidden = new Uint8Array(output.length);
    // Secrets may overlap, so all are marked before any is replaced.
    for (const secret of secrets) {
      for (let at = output.indexOf(secret); at >= 0; at = output.indexOf(secret, at + 1))
        isHidden.fill(1, at, at + secret.length);
      for (const [from, to] of cutPieces(output, secret)) isHidden.fill(1, from, to);
    }
    // What follows the colon in `http://host:8080/a@b` is a port.
    for (const { 0: password, index } of [...output.matchAll(IN_URL), ...output.matchAll(IN_QUERY)]) {
      if (!/^\d+\//.test(password)) isHidden.fill(1, index, index + password.length);
    }
    return output.replace(/./gs, (character, at) => (isHidden[at] ? (isHidden[at - 1] ? '' : HIDDEN) : character));
  };
}

/** As it stands in a line of output, bare, or escaped for a URL, JSON or Python. A value of several lines is looked for a line at a time. */
function spellingsOf(secret: string): string[] {
  const pieces = secret.split(PLACEHOLDER).flatMap((piece) => piece.split(/[\r\n]+/));
  const spellings = pieces.flatMap((piece) => {
    const bare = piece.trim().toWellFormed();
    return [
      bare,
      querystring.unescape(bare),
      encodeURIComponent(bare),
      JSON.stringify(bare).slice(1, -1),
      ...asPythonShowsIt(bare),
    ];
  });
  return spellings.map((spelling) => printable(spelling.replaceAll('\t', '  ')));
}

/** In the `repr` of text and of bytes, and in `json.dumps`. */
function asPythonShowsIt(secret: string): string[] {
  const quoted = secret.replace(/[\\']/g, '\\$&');
  const escaped = (text: string, mark: string, digits: number): string =>
    text.replace(
      /[\x80-\uffff]/g,
      (character) => `\\${mark}${character.charCodeAt(0).toString(16).padStart(digits, '0')}`,
    );
  return [
    quoted,
    escaped(Buffer.from(quoted).toString('latin1'), 'x', 2),
    escaped(JSON.stringify(secret).slice(1, -1), 'u', 4),
  ];
}

/** Where a long line was cut, part of a secret may be left on either side. */
function cutPieces(output: string, secret: string): [from: number, to: number][] {
  const pieces: [number, number][] = [];
  for (let cut = output.indexOf(CUT); cut >= 0; cut = output.indexOf(CUT, cut + 1)) {
    for (let length = MIN_LENGTH; length < secret.length; length += 1) {
      if (output.endsWith(secret.slice(0, length), cut)) pieces.push([cut - length, cut]);
      if (output.startsWith(secret.slice(-length), cut + 1)) pieces.push([cut + 1, cut + 1 + length]);
    }
  }
  return pieces;
}
