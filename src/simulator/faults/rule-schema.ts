import * as z from 'zod';
import { InputError } from '../../base/input/input-error.ts';
import {
  expected,
  fields,
  numberFromText,
  oneOf,
  parsable,
  text,
  trueOrFalse,
  wholeNumber,
} from '../../base/input/schema.ts';
import { parseDelay, parseDuration } from '../../base/time/duration.ts';
import type { FaultOptions } from './fault.ts';
import { FAULT_NAMES, faultNamed } from './list.ts';
import { parseLimit } from './quota.ts';
import type { Rule } from './rule.ts';

export const MAX_PATTERN_LENGTH = 1000;

export const durationSchema = parsable(parseDuration, 'a duration such as 3s');

/** The values of the options that are a choice. */
export const OPTION_CHOICES = {
  close: ['reset', 'clean'],
  code: ['transaction_id_conflict', 'result_content_expired'],
  retryAfterAs: ['seconds', 'date'],
  at: ['engine', 'settlement', 'delivery', 'billed', 'answered'],
  signal: ['kill', 'term'],
} as const;

const GATEWAY_STATUSES = [502, 503, 504, 200] as const;

const optionFields = {
  delay: parsable(parseDelay, 'a duration such as 3s').optional().describe('A duration (3s) or a range (100ms..2s).'),
  close: oneOf('value', OPTION_CHOICES.close).optional().describe('How the connection ends.'),
  code: oneOf('code', OPTION_CHOICES.code).optional().describe('Which refusal to give.'),
  retryAfter: durationSchema.optional().describe('The Retry-After to send.'),
  retryAfterAs: oneOf('value', OPTION_CHOICES.retryAfterAs).optional().describe('How Retry-After is written.'),
  settled: trueOrFalse().optional().describe('Whether an attempt past the bound is settled all the same.'),
  at: oneOf('point', OPTION_CHOICES.at).optional().describe('Where a hold or a kill strikes.'),
  signal: oneOf('signal', OPTION_CHOICES.signal).optional().describe('SIGKILL, or SIGTERM as in a deploy.'),
  after: durationSchema.optional().describe('How long the call goes on before the kill.'),
  alone: trueOrFalse().optional().describe('Whether a kill strikes only the process that made the call.'),
  limit: parsable(parseLimit, 'a limit such as 5/s')
    .optional()
    .describe('A quota, such as 5/s. Only the excess is hit.'),
  status: z
    .preprocess(numberFromText, z.literal(GATEWAY_STATUSES, expected(`one of ${GATEWAY_STATUSES.join(', ')}`)))
    .optional()
    .describe("The status of the gateway's page."),
  processed: trueOrFalse().optional().describe('Whether the attempt got past the gateway to Noryo.'),
} satisfies Record<Exclude<keyof FaultOptions, 'for'>, z.ZodType>;

function parseLifetime(written: string): void {
  if (parseDuration(written) === 0)
    throw new InputError('a rule that lasts no time hits nothing. Give a time such as 10s.');
}

const pattern = text()
  .min(1, 'is empty. Give some text, or * for any.')
  .max(MAX_PATTERN_LENGTH, `is too long. The limit is ${MAX_PATTERN_LENGTH} characters.`);

export const matchFields = {
  route: oneOf('route', ['create', 'refresh']).optional(),
  key: pattern.optional().describe('The Idempotency-Key; * is a wildcard.'),
  transactionId: pattern.optional().describe('The external_transaction_id; * is a wildcard.'),
  descriptor: pattern.optional().describe('The descriptor, in any case; * is a wildcard.'),
};

const timesMessage = expected('a count from 1 up, or "always"');
const timesSchema = z.preprocess(
  (value) => (typeof value === 'string' && /^\s*always\s*$/i.test(value) ? 'always' : numberFromText(value)),
  z.union([z.int(timesMessage).min(1, timesMessage), z.literal('always')], timesMessage),
);

const chanceMessage = expected('a chance from 0 to 1, or from 0% to 100%');
const probabilitySchema = z
  .preprocess(
    numberFromText,
    z.union([z.number(), z.string().regex(/^\s*\d{1,3}(\.\d{1,20})?\s*%\s*$/, chanceMessage)], chanceMessage),
  )
  .transform((value) => (typeof value === 'number' ? value : Number(`${Number.parseFloat(value).toFixed(12)}e-2`)))
  .pipe(z.number().min(0, chanceMessage).max(1, chanceMessage));

/** The one validator of rules, whether they come from a flag, a file, the control API or the library. */
export const ruleSchema = fields({
  fault: oneOf('fault', FAULT_NAMES),
  ...optionFields,
  times: timesSchema.optional().describe('How many attempts it hits. Default 1, or always with a probability.'),
  for: parsable(parseLifetime, 'a duration such as 10s')
    .optional()
    .describe('In place of times: how long it lasts, from its first hit.'),
  skip: wholeNumber(0).optional().describe('How many attempts pass on to the next rule first.'),
  nth: wholeNumber(1).optional().describe('In place of times and skip: it hits the attempt in this place, from 1.'),
  probability: probabilitySchema.optional().describe('0.3 or 30%, drawn for each attempt.'),
  per: oneOf('value', ['workspace', 'operation']).optional().describe('What times and skip are counted for.'),
  match: fields(matchFields).optional().describe('Hit only the attempts that match.'),
}).transform(({ fault, ...given }, context): Rule => {
  const { options } = faultNamed(fault);
  const foreign = Object.keys(optionFields).find((name) => name in given && !(name in options));
  if (foreign) {
    const own = Object.keys(options).join(', ');
    const message = `${fault} has no such option. ${own ? `Its options: ${own}.` : 'It has none of its own.'}`;
    context.addIssue({ code: 'custom', path: [foreign], message });
  }
  const defaults = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const chosen = { fault, ...defaults, ...given };
  const times = given.times ?? (given.probability === undefined ? 1 : 'always');
  const hasCount = chosen.for === undefined && chosen.limit === undefined;
  const rule = { ...chosen, ...(hasCount && { times }), skip: given.skip ?? 0, per: given.per ?? 'workspace' };
  const [field, message] = misfitIn(rule) ?? [];
  if (field) context.addIssue({ code: 'custom', path: [field], message });
  return rule;
});

/** The first field that makes no sense beside the others, and why. */
function misfitIn(rule: Rule): [field: string, message: string] | undefined {
  const { fault, times, skip, probability, per, match } = rule;
  const { port, places } = faultNamed(fault);
  if (places && rule.at && !places[rule.at]) return ['at', `${fault} takes one of: ${Object.keys(places).join(', ')}.`];
  if (rule.alone && rule.signal === 'term')
    return ['alone', 'a deploy signals every process. Leave this out, or use signal=kill.'];
  if (rule.nth && (port || times !== 1 || skip > 0 || probability !== undefined))
    return ['nth', 'it names one attempt. Give it no other count, time or chance, and a fault that strikes attempts.'];
  if (port && (match || per === 'operation')) {
    return [match ? 'match' : 'per', `${fault} strikes before there is a request to tell apart. Leave this out.`];
  }
  const counting = times !== undefined ? 'times' : skip > 0 ? 'skip' : probability !== undefined && 'probability';
  if (port === 'closed' && counting) {
    return [counting, `${fault} closes the port as soon as it is armed. Say only how long, as in for=3s.`];
  }
  if (times === undefined) return undefined;
  if (rule.for !== undefined) return ['for', 'a rule lasts for a time or for a count. Keep "for" or "times".'];
  if (rule.limit !== undefined) return ['limit', 'a quota hits every attempt over it. Keep "limit" or "times".'];
  return undefined;
}
