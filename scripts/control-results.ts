// Describes the control API's answers in JSON Schema, from their TypeScript types and doc comments.
import ts from 'typescript';
import { packagePath } from '../src/package-root.ts';
import type { EndpointName, ResultOf } from '../src/server/control/endpoints.ts';
import { reference } from '../src/server/openapi/named-schemas.ts';

export type JsonResults = { [Name in EndpointName]: Exclude<ResultOf<Name>, string> };
type Schema = Record<string, unknown>;

/** The interfaces that get a name of their own in a generated client. */
const NAMED = 'Attempt Stray RuleStatus Report Finding Settings Clock Charge StoredKey StoredTransaction'.split(' ');
// TypeScript has no type for an integer or a time, so a field's name decides.
const FRACTIONAL = /Ms\b|^(probability|confidence)$/;
const TIME = /^(time|now)$|At$/;

/** `schemas` is for OpenAPI's components, and `results` names the one with which each endpoint answers. */
export function controlResults(): { results: Record<string, string>; schemas: Record<string, Schema> } {
  const { config } = ts.readConfigFile(packagePath('tsconfig.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, packagePath(''));
  const program = ts.createProgram([import.meta.filename], options);
  const checker = program.getTypeChecker();
  const schemas: Record<string, Schema> = {};

  function describe(type: ts.Type, field: string): Schema {
    const members = (type.isUnion() ? type.types : [type]).filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));
    const literals = members.flatMap((member) =>
      member.isStringLiteral() || member.isNumberLiteral() ? [member] : [],
    );
    const values = literals.map(({ value }) => value).sort();
    const objects = members.filter(({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
    const others = members.filter((member) => ![...literals, ...objects].includes(member));
    const forms = [
      ...(values.length > 0 ? [{ type: typeof values[0], enum: values }] : []),
      // Of several shapes, such as a rule's for each fault, only the fields that they share are described.
      ...(objects.length > 1
        ? [{ ...describeFields(checker.getNonNullableType(type), field), additionalProperties: true }]
        : objects.map((object) => describeObject(object, field))),
      ...[...new Set(others.map(primitiveName))].sort().map((name) => describePrimitive(name, field)),
    ];
    return forms.length > 1 ? { anyOf: forms } : (forms[0] as Schema);
  }

  function primitiveName(type: ts.Type): string {
    return type.flags & ts.TypeFlags.StringLike
      ? 'string'
      : checker.typeToString(checker.getBaseTypeOfLiteralType(type));
  }

  function describeObject(type: ts.Type, field: string): Schema {
    if (checker.isArrayType(type))
      return { type: 'array', items: describe(type.getNumberIndexType() as ts.Type, field) };
    const name = type.symbol?.name;
    if (!NAMED.includes(name)) return describeFields(type, field);
    schemas[name] ??= { ...descriptionOf(type.symbol), ...describeFields(type, field) };
    return reference(name);
  }

  /** Objects stay open, so that a generated client survives a field that is added later. */
  function describeFields(type: ts.Type, parent: string): Schema {
    const values = type.getStringIndexType();
    if (values) return { type: 'object', additionalProperties: describe(values, parent) };
    const fields = checker.getPropertiesOfType(type);
    const properties = fields.map((field) => {
      const name = FRACTIONAL.test(parent) ? `${parent}.${field.name}` : field.name;
      return [field.name, { ...descriptionOf(field), ...describe(checker.getTypeOfSymbol(field), name) }];
    });
    const required = fields.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name);
    return { type: 'object', properties: Object.fromEntries(properties), required: required.sort() };
  }

  function descriptionOf(symbol: ts.Symbol): Schema {
    const description = ts.displayPartsToString(symbol.getDocumentationComment(checker)).replace(/\s+/g, ' ');
    return description ? { description } : {};
  }

  const root = program.getSourceFile(import.meta.filename)?.statements.find(ts.isTypeAliasDeclaration) as ts.Node;
  const results: Record<string, string> = {};
  for (const endpoint of checker.getPropertiesOfType(checker.getTypeAtLocation(root))) {
    const type = checker.getTypeOfSymbol(endpoint);
    const ownName = `${endpoint.name.charAt(0).toUpperCase()}${endpoint.name.slice(1)}Result`;
    const schema = describe(type, '');
    if (!schema.$ref) schemas[ownName] = schema;
    results[endpoint.name] = schema.$ref ? type.symbol.name : ownName;
  }
  return { results, schemas };
}

function describePrimitive(type: string, field: string): Schema {
  if (type === 'number') return { type: FRACTIONAL.test(field) ? 'number' : 'integer' };
  if (type === 'string' && TIME.test(field)) return { type, format: 'date-time' };
  if (type === 'object') return { type, additionalProperties: true };
  if (['string', 'boolean', 'null'].includes(type)) return { type };
  throw new Error(`${field} has the type ${type}, which JSON Schema cannot describe.`);
}
