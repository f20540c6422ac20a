import * as z from 'zod';
import { expected, fields, mayBeEmpty, oneOf, text, trueOrFalse, wholeNumber } from '../../base/input/schema.ts';
import { WORKSPACE_NAME } from '../../noryo/contract/credential.ts';
import { PROBLEM_CODES } from '../../noryo/contract/problem.ts';
import { ruleOrTextSchema } from '../faults/parse-rule.ts';
import { durationSchema } from '../faults/rule-schema.ts';

const jsonObject = z.record(z.string(), z.unknown(), expected('a mapping, such as { descriptor: CB MONOPRIX }'));

const callFields = {
  key: text()
    .regex(/^[\t\x20-\x7e\x80-\xff]*$/, 'has a character that no HTTP header can carry.')
    .nullable()
    .optional()
    .describe('The Idempotency-Key; null for none.'),
  body: jsonObject.optional().describe('The JSON body.'),
  timeout: durationSchema.optional().describe('Give up after this long.'),
  workspace: text()
    .regex(WORKSPACE_NAME, 'takes 1 to 64 letters, digits, _ or -.')
    .optional()
    .describe('Whose credential to send. Default: default.'),
  environment: oneOf('environment', ['test', 'live']).optional().describe('Which credential to send. Default test.'),
};

const expectation = fields({
  status: wholeNumber(100, 599).optional(),
  code: oneOf('code', PROBLEM_CODES).optional().describe("The error's code."),
  replayed: trueOrFalse().optional().describe('Whether Noryo-Idempotency-Replayed is true.'),
  retryAfter: durationSchema.optional().describe('The Retry-After, sent as seconds.'),
  body: jsonObject.optional().describe('Members that the body must have. Others are not compared.'),
  sameBody: trueOrFalse().optional().describe('Whether the body is that of the previous 200, byte for byte.'),
  timeout: trueOrFalse().optional().describe('The call ran out of time.'),
  deadConnection: trueOrFalse().optional().describe('The connection ended before a whole answer.'),
  totalUnits: wholeNumber(0).optional().describe("The ledger's total after the step."),
}).refine((given) => Object.keys(given).length > 0, 'is empty, so it would check nothing. Add a status or totalUnits.');

const prediction = fields({
  question: text(),
  choices: z
    .array(fields({ say: text(), when: expectation }), expected('a list of choices'))
    .min(2, 'needs two choices at least.')
    .max(9, 'may have nine choices at most.'),
});

const ACTIONS = {
  create: fields({ ...callFields, body: jsonObject })
    .optional()
    .describe('Sends a create.'),
  refresh: mayBeEmpty(
    fields({
      ...callFields,
      id: text().optional().describe('Default: the last id received.'),
      transactionId: text().optional().describe('In place of id: the transaction whose result it is.'),
    }),
  )
    .optional()
    .describe('Sends a refresh.'),
  retry: mayBeEmpty(fields(callFields)).optional().describe('Sends the last call again, with these parts replaced.'),
  await: text().optional().describe('Waits for the background call of this name.'),
  advance: durationSchema.optional().describe('Advances the clock.'),
  wait: durationSchema.optional().describe('Waits, in real time.'),
  inject: ruleOrTextSchema.optional().describe('Arms a rule.'),
  release: mayBeEmpty(fields({})).optional().describe('Releases every held attempt.'),
  disarm: mayBeEmpty(fields({})).optional().describe('Disarms every rule.'),
};

export const stepSchema = fields({
  say: text().optional().describe('Printed before the step.'),
  ...ACTIONS,
  background: text().optional().describe('Names the call, and goes on without waiting for its answer.'),
  expect: expectation.optional(),
  predict: prediction.optional().describe('A question for the workshop. The choice whose "when" holds is right.'),
  explain: text().optional().describe('What the workshop prints after the step.'),
});

export type Step = z.output<typeof stepSchema>;
export type Expectation = z.output<typeof expectation>;

/** Finds what no single field shows: steps that could not be played, and expectations that could not fail. */
export function checkSteps(steps: Step[], context: z.RefinementCtx): void {
  // A step whose action is misspelt would seem to have none.
  if (context.issues.length > 0) return;
  const running = new Set<string>();
  let hasCalled = false;
  for (const [index, step] of steps.entries()) {
    const refuse = (field: string | undefined, message: string): void =>
      context.addIssue({ code: 'custom', message, path: field ? [index, field] : [index] });
    const actions = Object.keys(ACTIONS).filter((action) => action in step);
    const isCall = Boolean(step.create ?? step.refresh ?? step.retry);
    const hasAnswer = step.await !== undefined || (isCall && step.background === undefined);

    if (Object.keys(step).length === 0) refuse(undefined, 'is empty. Give it an action, such as create or retry.');
    if (actions.length > 1)
      refuse(actions[1], `a step has one action, and this one has ${actions[0]}. Start a new step.`);
    if (step.retry && !hasCalled) refuse('retry', 'there is no call before it to retry.');
    if (step.refresh && step.refresh.id === undefined && !hasCalled)
      refuse('refresh', 'needs a create before it, or an id.');
    if (step.await !== undefined && !running.delete(step.await))
      refuse('await', 'no call of that name is in the background.');
    if (step.background !== undefined) {
      if (!isCall || running.has(step.background)) refuse('background', 'needs a call, and a name that is not in use.');
      running.add(step.background);
    }
    const expectations = [step.expect ?? {}, ...(step.predict?.choices.map(({ when }) => when) ?? [])];
    if (!hasAnswer && expectations.some((given) => Object.keys(given).some((field) => field !== 'totalUnits'))) {
      refuse(step.expect ? 'expect' : 'predict', 'this step gets no answer, so only totalUnits can be expected.');
    }
    hasCalled ||= isCall;
  }
}
