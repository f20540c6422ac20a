import { STATUS_CODES } from 'node:http';
import chalk from 'chalk';
import type { HttpResult } from '../server/http/http-call.ts';
import type { MerchantCall } from '../server/http/merchant-call.ts';
import { jsonOf } from '../workshop/expectation.ts';
import { pageWidth } from './terminal.ts';

const INDENT = '    ';
/** The parts of an answer that the lessons speak of. All of it would not fit on a screen beside them. */
const HEADERS = ['Noryo-Idempotency-Replayed', 'Retry-After'];
const FIELDS = ['code', 'merchant', 'name', 'deduplicated', 'units'];

export function callLines({ path, key, body }: MerchantCall): string[] {
  return [
    chalk.cyan(`  → POST ${path}`),
    ...(key === null ? [] : [`${INDENT}Idempotency-Key: ${key}`]),
    ...jsonLines(body),
  ];
}

/** The result is null while the call is in the background. */
export function answerLines(result: HttpResult | null): string[] {
  if (result === null) return [chalk.dim('  ← no answer yet')];
  const { ending, status, headers, body } = result;
  if (ending !== 'answer' || status === null) return [chalk.red('  ← no answer')];
  const json = jsonOf(body);
  return [
    (status === 200 ? chalk.green : chalk.red)(`  ← ${status} ${STATUS_CODES[status]}`),
    ...HEADERS.flatMap((name) => {
      const value = headers[name.toLowerCase()];
      return value === undefined ? [] : `${INDENT}${name}: ${value}`;
    }),
    ...(json ? jsonLines(JSON.stringify(JSON.parse(body), FIELDS).replaceAll('}', ',…}')) : []),
  ];
}

/** Breaks only between fields, since wrapping at a space would split a string. */
function jsonLines(json: string): string[] {
  const lines: string[] = [];
  for (const field of json.split(/(?<=,)(?="\w+":)/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + field.length <= pageWidth()) lines[lines.length - 1] += field;
    else lines.push(`${INDENT}${last === undefined ? '' : ' '}${field}`);
  }
  return lines;
}
