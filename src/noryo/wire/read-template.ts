import { isLosslessNumber } from 'lossless-json';
import { type FieldPath, InputError } from '../../base/input/input-error.ts';
import { findName, unknownName } from '../../base/input/names.ts';
import { quoted } from '../../base/input/printable.ts';
import { DOCUMENTED_FIELDS, FIELD_NAMES, type Field } from './fields.ts';
import { placementsIn, type Template } from './template.ts';

const MAX_DEPTH = 32;
const MAX_KIB = 64;
const MAX_PLACEHOLDERS = 200;
/** A word in one pair of braces or in two. Other braces, as in JSON within a string, are text. */
const PLACEHOLDER = /(\{\{ *[a-z_][\w.-]* *\}\}|\{ *[a-z_][\w.-]* *\})/i;

/** Reads a sample answer, in which a mapping may be a `Map` to keep its order. An error has the path of what is wrong. */
export function readTemplate(given: unknown, root: string): Template {
  let [size, placeholders] = [0, 0];

  function read(value: unknown, path: FieldPath): Template {
    if (path.length > MAX_DEPTH) throw mistake(path, `this is nested deeper than ${MAX_DEPTH} levels.`);
    size +=
      1 +
      String(path.at(-1)).length +
      (typeof value === 'string' || isLosslessNumber(value) ? String(value).length : 0);
    if (size > MAX_KIB * 1024)
      throw mistake([root], `the answer is over ${MAX_KIB} KiB. Leave out what the client does not read.`);
    if (typeof value === 'string') {
      const text = readText(value, path);
      placeholders += placementsIn(text).length;
      if (placeholders <= MAX_PLACEHOLDERS) return text;
      throw mistake(path, `there are over ${MAX_PLACEHOLDERS} placeholders. Make some of them constants.`);
    }
    if (Array.isArray(value))
      return { items: Array.from(value, (item, place) => read(item ?? null, [...path, place])) };
    const entries = entriesOf(value);
    if (!entries) return constant(value, path);
    const members = entries.map(([name, member]): [string, Template] => {
      if (PLACEHOLDER.test(name)) throw mistake([...path, name], "a member's name cannot have a placeholder.");
      return [name, read(member, [...path, name])];
    });
    return { members };
  }

  if (!entriesOf(given)) throw mistake([root], `expected a JSON object, such as a real answer, got ${quoted(given)}.`);
  return withDocumented(read(given, [root]), root);
}

function entriesOf(value: unknown): [string, unknown][] | null {
  if (value instanceof Map) return [...value];
  // By its tag, since a test runner's sandbox has an Object of its own.
  const isPlain = Object.prototype.toString.call(value) === '[object Object]' && !isLosslessNumber(value);
  return isPlain ? Object.entries(value as object).filter(([, member]) => member !== undefined) : null;
}

function constant(value: unknown, path: FieldPath): Template {
  const isJson =
    value === null || isLosslessNumber(value) || Number.isFinite(value) || ['boolean', 'bigint'].includes(typeof value);
  if (isJson) return { json: String(value) };
  throw mistake(path, 'this is no JSON value. Give text, a number, true, false, null, a list or an object.');
}

function readText(text: string, path: FieldPath): Template {
  const parts = text.split(PLACEHOLDER).flatMap((part, place): (string | { field: Field })[] => {
    if (place % 2 === 0) return part === '' ? [] : [part];
    const name = part.replace(/[{} ]/g, '');
    const field = findName(name, FIELD_NAMES);
    const isDoubled = part.startsWith('{{');
    if (isDoubled && field) throw mistake(path, `a placeholder has one pair of braces: {${field}}.`);
    if (isDoubled) return [part.slice(1, -1)];
    if (field) return [{ field }];
    throw mistake(path, `${unknownName('placeholder', name, FIELD_NAMES)} To send it as text, double its braces.`);
  });
  const [only] = parts;
  if (parts.every((part) => typeof part === 'string')) return { json: JSON.stringify(parts.join('')) };
  if (parts.length === 1) return only as { field: Field };
  if (parts.some((part) => typeof part !== 'string' && part.field === 'merchant')) {
    throw mistake(path, '{merchant} is an object, and cannot stand within text. Use {merchant.name}.');
  }
  return { text: parts };
}

/** Noryo's documented fields always carry real values: a pasted constant is replaced, and a missing field is added. */
function withDocumented(template: Template, root: string): Template {
  const live = filledIn(template, [root]) as Extract<Template, { members: unknown }>;
  const placed = new Set(placementsIn(live).flatMap(({ field, parts }) => (parts.length === 1 ? field : [])));
  const missing = DOCUMENTED_FIELDS.filter((field) => !placed.has(field));
  return { members: [...live.members, ...missing.map((field): [string, Template] => [field, { field }])] };
}

function filledIn(template: Template, path: FieldPath): Template {
  if ('items' in template) return { items: template.items.map((item, place) => filledIn(item, [...path, place])) };
  if (!('members' in template)) return template;
  const isTop = path.length === 1;
  // Deeper down, `units` by itself may count something else, such as money.
  const isAboutTheBill =
    isTop || template.members.some(([name]) => name !== 'units' && DOCUMENTED_FIELDS.includes(name as Field));
  const members = template.members.map(([name, value]): [string, Template] => {
    const field = isAboutTheBill ? DOCUMENTED_FIELDS.find((one) => one === name) : undefined;
    if (field && ('json' in value || ('field' in value && value.field === field))) return [name, { field }];
    if (field && isTop)
      throw mistake([...path, name], `Noryo documents "${name}", so it cannot hold anything else. Write "{${name}}".`);
    return [name, filledIn(value, [...path, name])];
  });
  return { members };
}

function mistake(path: FieldPath, message: string): InputError {
  return new InputError(message, { path });
}
