import * as z from 'zod';
import { MAY_BE_EMPTY } from '../../base/input/schema.ts';
import { FAULT_NAMES } from '../faults/list.ts';
import { ruleOrTextSchema } from '../faults/parse-rule.ts';
import { merchantsOrFileSchema, merchantsSchema } from './merchant-schema.ts';
import { scenarioSchema } from './scenario-schema.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Dialect = 'draft-7' | 'draft-2020-12';

/** What a validator accepts, for editors and OpenAPI. It shows the usual spelling of each name. */
export function jsonSchemaOf(schema: z.ZodType, target: Dialect = 'draft-2020-12'): JsonSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, {
    io: 'input',
    target,
    override: ({ zodSchema, jsonSchema }) => {
      const forms = writtenForms(zodSchema, { ...jsonSchema }, target);
      if (!forms) return;
      for (const keyword of Object.keys(jsonSchema)) if (keyword !== 'description') delete jsonSchema[keyword];
      jsonSchema.anyOf = forms;
    },
  });
  return described;
}

/** The forms of a value that is converted before it is validated. zod sees only the converted one. */
function writtenForms(schema: object, converted: JsonSchema, dialect: Dialect): JsonSchema[] | undefined {
  if (schema === ruleOrTextSchema) return [converted, { enum: FAULT_NAMES }, { type: 'string', pattern: ':' }];
  if (schema === merchantsOrFileSchema) return [jsonSchemaOf(merchantsSchema, dialect), { type: 'string' }];
  return MAY_BE_EMPTY.has(schema) ? [converted, { type: 'null' }] : undefined;
}

export function scenarioJsonSchema(): object {
  const dialect = 'http://json-schema.org/draft-07/schema#';
  return { $schema: dialect, title: 'noryo-sim scenario', ...jsonSchemaOf(scenarioSchema, 'draft-7') };
}
