import * as z from 'zod';

const SCHEMAS_PATH = '#/components/schemas/';

export function reference(name: string): { $ref: string } {
  return { $ref: SCHEMAS_PATH + name };
}

/** OpenAPI's `components.schemas`. Where one of these contains another, it refers to it by name. */
export function namedSchemas(schemas: Record<string, z.ZodType>): Record<string, object> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(schemas)) registry.add(schema, { id });
  // As input, objects stay open, so that a generated client survives a field that is added later.
  const described = z.toJSONSchema(registry, { io: 'input', uri: (id) => reference(id).$ref }).schemas;
  return Object.fromEntries(Object.entries(described).map(([id, { $id, $schema, ...schema }]) => [id, schema]));
}
