import type { Field } from '../../noryo/wire/fields.ts';
import { STATUSES } from '../../noryo/wire/renames.ts';
import type { Template } from '../../noryo/wire/template.ts';
import type { Wire } from '../../noryo/wire/wire.ts';

type Schemas = Record<string, object & { properties?: Record<string, object> }>;

const NULL = { type: 'null' };

/** A result in a wire's shape. `ours` has the schemas of our own `Enrichment` and `Merchant`, which describe its fields. */
export function wireResultSchema(wire: Wire, ours: Schemas): object {
  const { result, emptyResult } = wire.shape;
  function ofField(field: Field): object {
    const [name = '', part] = field.split('.');
    if (part) return { anyOf: [ours.Merchant?.properties?.[part], NULL] };
    const schema = ours.Enrichment?.properties?.[name] ?? {};
    return field === 'status' ? { ...schema, enum: STATUSES.map((status) => wire.nameOf(status)) } : schema;
  }
  function describe(template: Template): object {
    if ('json' in template)
      return { type: JSON.parse(template.json) === null ? 'null' : typeof JSON.parse(template.json) };
    if ('field' in template) return ofField(template.field);
    if ('text' in template) {
      const mayBeNull = template.text.some(
        (part) => typeof part !== 'string' && JSON.stringify(ofField(part.field)).includes('"null"'),
      );
      return { type: mayBeNull ? ['string', 'null'] : 'string' };
    }
    if ('items' in template) return { type: 'array', items: anyOf(template.items.map(describe)) };
    const properties = Object.fromEntries(template.members.map(([name, value]) => [name, describe(value)]));
    return { type: 'object', properties, required: Object.keys(properties) };
  }
  return { ...anyOf([result, emptyResult].map(describe)), description: 'As the wire has it.' };
}

/** The body of a refresh whose path does not name its result. */
export function refreshBodySchema({ bodyNames }: Wire): object {
  const properties = Object.fromEntries([...bodyNames.keys()].map((name) => [name, { type: 'string' }]));
  return { type: 'object', properties, minProperties: 1, additionalProperties: false };
}

function anyOf(schemas: object[]): object {
  const distinct = [...new Map(schemas.map((schema) => [JSON.stringify(schema), schema])).values()];
  return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {});
}
