import * as z from 'zod';
import { type FieldPath, InputError } from '../../base/input/input-error.ts';
import { expected, fields, formatPath, numberFromText, text, validate } from '../../base/input/schema.ts';
import { refreshPath } from '../../noryo/contract/call.ts';
import { FIELD_NAMES } from '../../noryo/wire/fields.ts';
import { readTemplate } from '../../noryo/wire/read-template.ts';
import { RefreshRoute } from '../../noryo/wire/refresh-route.ts';
import { readRenames } from '../../noryo/wire/renames.ts';
import { Wire } from '../../noryo/wire/wire.ts';
import { fileError } from './file-errors.ts';
import { readText } from './read-text.ts';
import { readYaml } from './read-yaml.ts';

/** The real API's shape, where it differs from our guess. Text such as `{merchant.name}` stands for that member of our answer. */
export interface WireInput {
  /** A path with `{id}` or `{external_transaction_id}`. With neither, the body holds one of them. */
  refresh?: string;
  /** For a create that makes a new result, and its replays. */
  createdStatus?: number;
  /** Assumed statuses and error codes, from our name to yours. */
  rename?: Record<string, string>;
  /** A real answer, as an object or as JSON, with what varies marked. */
  result?: object | string;
  /** For a result with no merchant. Default: `result`, with nulls. */
  emptyResult?: object | string;
}

/** As `noryo-sim wire` prints it. */
export const OUR_RESULT = Object.fromEntries(
  FIELD_NAMES.filter((name) => !name.includes('.')).map((name) => [name, `{${name}}`]),
);

const name = text().regex(/^[\x21-\x7e]{1,100}$/, 'expected a name of up to 100 ASCII characters, with no space.');
const wireSchema = fields({
  refresh: text().max(500, 'is over 500 characters.').nullish(),
  createdStatus: z.preprocess(numberFromText, z.literal([200, 201, 202], expected('200, 201 or 202'))).nullish(),
  rename: z
    .record(z.string(), name, expected('a mapping from our names to yours, such as resolved: matched'))
    .nullish(),
  result: z.unknown().optional(),
  emptyResult: z.unknown().optional(),
} satisfies Record<keyof WireInput, z.ZodType>);

export function loadWire(file: string): Wire {
  const { value, lineOf } = readYaml(file, withAnswersIndented(readText(file)));
  try {
    return wireFrom(value ?? {});
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const looksPasted =
      error.path.length === 1 && error.message.startsWith('unknown field') && !error.message.includes('Did you');
    const message = looksPasted ? `${error.message} A pasted answer goes under "result".` : error.message;
    throw fileError(file, [{ line: lineOf(error.path), message }]);
  }
}

/** One that is written out as `wire`, in a config or in the library's options. */
export function inlineWire(given: unknown): Wire {
  try {
    return wireFrom(given);
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`wire: ${error.message}`, { path: ['wire', ...error.path] })
      : error;
  }
}

/** An error begins with the path of what is wrong, and carries it. */
function wireFrom(given: unknown): Wire {
  const { refresh, createdStatus, rename, ...answers } = validate(wireSchema, given);
  const template = (root: keyof typeof answers, sample: unknown) => readTemplate(asObject(sample, root), root);
  try {
    const result = template('result', answers.result ?? OUR_RESULT);
    return new Wire({
      refresh: new RefreshRoute(refresh ?? refreshPath('{id}')),
      createdStatus: createdStatus ?? 200,
      renames: readRenames(rename ?? {}),
      result,
      emptyResult: (answers.emptyResult ?? null) === null ? result : template('emptyResult', answers.emptyResult),
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${formatPath(error.path.slice(0, 8))}: ${error.message}`, { path: error.path });
  }
}

/** An answer may be JSON in a string, as after `result: |`. */
function asObject(sample: unknown, root: FieldPath[number]): unknown {
  if (typeof sample !== 'string' || !sample.trimStart().startsWith('{')) return sample;
  try {
    const { value } = readYaml('its text', `result: ${sample.trim().replace(/\r?\n/g, '\n  ')}`);
    return (value as { result: unknown }).result;
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, { path: [root] }) : error;
  }
}

/** JSON that is pasted after `result:` has lines at the margin, where YAML would take the value to have ended. */
function withAnswersIndented(yaml: string): string {
  let isInAnswer = false;
  const lines = yaml.split('\n').map((line) => {
    if (/^([a-z#]|---)/i.test(line)) {
      isInAnswer = /^(empty[-_ ]?)?result *:/i.test(line) || (isInAnswer && line.startsWith('#'));
      return line;
    }
    return isInAnswer ? `  ${line}` : line;
  });
  return lines.join('\n');
}
