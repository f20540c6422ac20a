import * as z from 'zod';
import { ruleOrTextSchema } from '../faults/parse-rule.ts';
import { expected, fields, text, wholeNumber } from '../input/schema.ts';
import { seedSchema, settingsSchema } from './settings-schema.ts';
import { checkSteps, stepSchema } from './step-schema.ts';

const MAX_LIST_LENGTH = 10_000;

/** `faults:` with every line under it commented out is an empty list. */
function listOf<Item extends z.ZodType>(item: Item, what: string) {
  return z.preprocess(
    (value) => value ?? [],
    z
      .array(item, expected(`a list of ${what}, each on a line that starts with -`))
      .max(MAX_LIST_LENGTH, `is too long. The limit is ${MAX_LIST_LENGTH} ${what}.`),
  );
}

export const rulesSchema = listOf(ruleOrTextSchema, 'rules');

export const scenarioSchema = fields({
  faults: rulesSchema.optional().describe('The rules to arm, in order.'),
  steps: listOf(stepSchema, 'steps').superRefine(checkSteps).optional().describe('What `noryo-sim run` plays.'),
  name: text().optional().describe("Default: the file's name."),
  description: z.preprocess((value) => value ?? '', text()).optional(),
  seed: seedSchema.optional(),
  settings: z.preprocess((value) => value ?? {}, settingsSchema).optional(),
  lesson: fields({ number: wholeNumber(1), title: text() })
    .optional()
    .describe('Its place in the workshop.'),
  $schema: text().optional(),
}).refine(
  (scenario) => scenario.faults ?? scenario.steps,
  'there is nothing to do: a scenario needs "faults" or "steps".',
);

export type Scenario = z.output<typeof scenarioSchema>;
