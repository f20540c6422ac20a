import { FIELDS, type Field, type ResultBody } from './fields.ts';

/** The shape of an answer. `text` has at least one field among its parts, and `json` is a constant as it is sent. */
export type Template =
  | { json: string }
  | { field: Field }
  | { text: (string | { field: Field })[] }
  | { items: Template[] }
  | { members: [name: string, value: Template][] };

type Piece = string | ((body: ResultBody) => string);

/** Returns the function that writes an answer. Every value goes through `JSON.stringify`, so it stays a value. */
export function compile(template: Template): (body: ResultBody) => string {
  const pieces: Piece[] = [];
  for (const piece of piecesOf(template)) {
    const last = pieces.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') pieces[pieces.length - 1] = last + piece;
    else pieces.push(piece);
  }
  return (body) => pieces.reduce<string>((json, piece) => json + (typeof piece === 'string' ? piece : piece(body)), '');
}

function piecesOf(template: Template): Piece[] {
  const listed = (lists: Piece[][]): Piece[] => lists.flatMap((list, place) => (place > 0 ? [',', ...list] : list));
  if ('json' in template) return [template.json];
  if ('items' in template) return ['[', ...listed(template.items.map(piecesOf)), ']'];
  if ('members' in template) {
    const members = template.members.map(([name, value]) => [`${JSON.stringify(name)}:`, ...piecesOf(value)]);
    return ['{', ...listed(members), '}'];
  }
  if ('field' in template) return [(body) => JSON.stringify(FIELDS[template.field](body) ?? null)];
  return [
    (body) => {
      const values = template.text.map((part) =>
        typeof part === 'string' ? part : (FIELDS[part.field](body) ?? null),
      );
      // "https://{merchant.website}" is no URL without a website.
      return values.includes(null) ? 'null' : JSON.stringify(values.join(''));
    },
  ];
}

/** A place where a template has a field, with the names of the members that lead there. */
export interface Placement {
  field: Field;
  path: string[];
  /** The parts of the text that it stands in, or just itself. */
  parts: (string | { field: Field })[];
}

export function placementsIn(template: Template, path: string[] = []): Placement[] {
  if ('json' in template) return [];
  if ('items' in template) return template.items.flatMap((item, place) => placementsIn(item, [...path, String(place)]));
  if ('members' in template) return template.members.flatMap(([name, value]) => placementsIn(value, [...path, name]));
  const parts = 'text' in template ? template.text : [template];
  return parts.flatMap((part) => (typeof part === 'string' ? [] : { field: part.field, path, parts }));
}
