import type * as z from 'zod';
import { fields, listOf, mayBeEmpty, text, wholeNumber } from '../../base/input/schema.ts';
import { ruleOrTextSchema } from '../faults/parse-rule.ts';
import { merchantsOrFileSchema } from './merchant-schema.ts';
import { seedSchema, settingsSchema } from './settings-schema.ts';
import { checkSteps, stepSchema } from './step-schema.ts';

const MAX_LIST_LENGTH = 10_000;

export const rulesSchema = mayBeEmpty(listOf(ruleOrTextSchema, 'rules', MAX_LIST_LENGTH), []);
const stepsSchema = listOf(stepSchema, 'steps', MAX_LIST_LENGTH).superRefine(checkSteps);

export const scenarioSchema = fields({
  faults: rulesSchema.optional().describe('The rules to arm, in order.'),
  steps: mayBeEmpty(stepsSchema, []).optional().describe('What `noryo-sim run` plays.'),
  name: text().optional().describe("Default: the file's name."),
  description: mayBeEmpty(text(), '').optional(),
  seed: seedSchema.optional(),
  settings: mayBeEmpty(settingsSchema).optional(),
  merchants: merchantsOrFileSchema
    .optional()
    .describe('Your own merchants, or a file of them, named from the folder of this one.'),
  lesson: fields({ number: wholeNumber(1), title: text() })
    .optional()
    .describe('Its place in the workshop.'),
  $schema: text().optional(),
}).refine(
  (scenario) => scenario.faults ?? scenario.steps ?? scenario.merchants,
  'there is nothing to do: a scenario needs "faults" or "steps".',
);

export type Scenario = z.output<typeof scenarioSchema>;
