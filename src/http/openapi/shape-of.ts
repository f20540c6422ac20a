import * as z from 'zod';

/** A schema for each of a type's fields, the optional ones included. */
type Covering<Type> = { [Field in keyof Required<Type>]: z.ZodType<Type[Field]> };

/** Refuses a field that the type lacks, and a schema that lacks some of its field's values. */
type Exactly<Type, Shape> = {
  [Field in keyof Shape]: Field extends keyof Type
    ? [Type[Field]] extends [z.output<Shape[Field]>]
      ? unknown
      : { theSchemaLacks: Exclude<Type[Field], z.output<Shape[Field]>> }
    : { theTypeLacks: Field };
};

/**
 * An object's schema that `tsc` holds to its type, so that the two cannot drift apart. Use it for nested objects too.
 * @example
 * const clock = shapeOf<Clock>()({ now: z.string(), offsetMs: z.number() });
 */
export function shapeOf<Type>(): <Shape extends Covering<Type>>(
  shape: Shape & Exactly<Type, Shape>,
) => z.ZodType<Type> {
  return (shape) => z.object(shape as z.ZodRawShape) as unknown as z.ZodType<Type>;
}
