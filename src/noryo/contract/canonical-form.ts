import { hash } from 'node:crypto';
import { isLosslessNumber } from 'lossless-json';
import { MAX_DESCRIPTOR_CHARACTERS } from './field-limits.ts';
import type { Json, JsonObject } from './json-body.ts';

/** One text for each economic input. Null counts as absent. */
export function canonicalForm(body: JsonObject, economicFields: readonly string[]): string {
  let form = '';
  for (const field of economicFields.toSorted()) {
    const value = Object.hasOwn(body, field) ? body[field] : null;
    if (value !== null && value !== undefined) form += `${JSON.stringify(field)}:${canonicalField(field, value)},`;
  }
  return form;
}

function canonicalField(field: string, value: Json): string {
  if (typeof value !== 'string') return canonicalJson(value);
  if (field === 'descriptor') return JSON.stringify(canonicalDescriptor(value));
  return (field === 'amount' && canonicalDecimal(value)) || JSON.stringify(value);
}

export function canonicalDescriptor(descriptor: string): string {
  // One this long is refused anyway, and normalising a run of accents takes quadratic time.
  if (descriptor.length > 2 * MAX_DESCRIPTOR_CHARACTERS) return descriptor;
  // Down and then up folds the letters that have more than one form in a case, such as ß and ς.
  return descriptor.trim().replace(/\s+/g, ' ').normalize('NFD').toLowerCase().toUpperCase().normalize('NFC');
}

/** One text for each JSON value: member order, spacing, escapes and the spelling of numbers do not count. */
export function canonicalJson(value: Json): string {
  if (typeof value === 'number' || isLosslessNumber(value)) return canonicalDecimal(String(value)) ?? String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  const members = Object.keys(value).sort();
  return `{${members.map((name) => `${JSON.stringify(name)}:${canonicalJson(value[name] as Json)}`).join(',')}}`;
}

/** Significant digits and an exponent, so that `1e999999999` is never written out. Null if it is no decimal. */
function canonicalDecimal(text: string): string | null {
  const parts = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?0*\d{1,15}))?$/i.exec(text);
  const [, sign, whole = '', fraction = '', exponent = '0'] = parts ?? [];
  const digits = whole + fraction;
  if (digits === '') return null;
  const first = digits.search(/[1-9]/);
  if (first < 0) return '0';
  let end = digits.length;
  while (digits[end - 1] === '0') end -= 1;
  return `${sign === '-' ? '-' : ''}${digits.slice(first, end)}e${Number(exponent) + whole.length - end}`;
}

export function fingerprint(canonical: string): string {
  return hash('sha256', canonical, 'base64url');
}
