import * as z from 'zod';
import { InputError } from '../../base/input/input-error.ts';
import { quoted } from '../../base/input/printable.ts';
import { asIssue, validate } from '../../base/input/schema.ts';
import type { Rule } from './rule.ts';
import { ruleSchema } from './rule-schema.ts';

/** Reads a rule written as `slow-engine:delay=3s,times=2,match.descriptor=*UBER*`. */
export function parseRule(written: string): Rule {
  return validate(ruleSchema, fieldsOf(written));
}

/** A rule as a mapping, or written as in the flag. */
export const ruleOrTextSchema = z.preprocess(
  (value, context) => (typeof value === 'string' ? asIssue(context, () => fieldsOf(value)) : value),
  ruleSchema,
);

function fieldsOf(written: string): Record<string, unknown> {
  const [fault, options = ''] = cut(written, ':');
  if (/[=,]/.test(fault)) {
    throw new InputError('give one fault, then a colon, then its options, as in slow-engine:delay=3s,times=2.');
  }
  const rule: Record<string, unknown> = Object.assign(Object.create(null), { fault });
  const match: Record<string, unknown> = Object.create(null);

  for (const option of splitOptions(options)) {
    const [name, value] = cut(option, '=');
    if (value === undefined)
      throw new InputError(
        `${quoted(name)} has no value. Write name=value, as in times=always, and \\, for a comma in a value.`,
      );
    const matchField = /^match\.(.*)$/is.exec(name)?.[1];
    const [target, field] = matchField === undefined ? [rule, name] : [match, matchField];
    if (field in target) throw new InputError(`${quoted(name)} is given twice. Keep one.`);
    target[field] = value;
  }
  return Object.keys(match).length > 0 ? { match, ...rule } : rule;
}

/** Descriptors have commas in them, so one inside that pattern ends it only if an option follows. */
function splitOptions(options: string): string[] {
  const split: string[] = [];
  let isInDescriptor = false;
  let blanks = '';
  for (const part of splitAtCommas(options)) {
    if (part.trim() === '') {
      blanks += `,${part}`;
      continue;
    }
    const continuesPattern: boolean = isInDescriptor && !part.includes('=');
    split.push(continuesPattern ? `${split.pop()}${blanks},${part}` : part);
    isInDescriptor = continuesPattern || /^\s*match\.descriptor/i.test(part);
    blanks = '';
  }
  return split;
}

/** `\,` is a comma within a value. Backslashes are doubled just before a comma, and nowhere else. */
function splitAtCommas(options: string): string[] {
  const parts = [''];
  for (const [token] of options.matchAll(/\\+,?|,|[^\\,]+/g)) {
    const backslashes = token.length - 1;
    const isComma = token.endsWith(',');
    parts[parts.length - 1] += isComma ? '\\'.repeat(backslashes >> 1) + ','.repeat(backslashes % 2) : token;
    if (isComma && backslashes % 2 === 0) parts.push('');
  }
  return parts;
}

function cut(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text.trim(), undefined] : [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}
