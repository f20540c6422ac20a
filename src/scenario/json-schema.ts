import * as z from 'zod';
import { FAULT_NAMES } from '../faults/list.ts';
import { ruleOrTextSchema } from '../faults/parse-rule.ts';
import { scenarioSchema } from './scenario-schema.ts';

/** What a validator accepts, for editors and OpenAPI. It shows the usual spelling of each name. */
export function jsonSchemaOf(
  schema: z.ZodType,
  target: 'draft-7' | 'draft-2020-12' = 'draft-2020-12',
): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, {
    io: 'input',
    target,
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema !== (ruleOrTextSchema as unknown)) return;
      const mapping = { ...jsonSchema };
      for (const keyword of Object.keys(jsonSchema)) delete jsonSchema[keyword];
      jsonSchema.anyOf = [mapping, { enum: FAULT_NAMES }, { type: 'string', pattern: ':' }];
    },
  });
  return described;
}

export function scenarioJsonSchema(): object {
  const dialect = 'http://json-schema.org/draft-07/schema#';
  return { $schema: dialect, title: 'noryo-sim scenario', ...jsonSchemaOf(scenarioSchema, 'draft-7') };
}
