import type { Endpoint } from '../control/endpoint.ts';
import { ENDPOINTS } from '../control/endpoints.ts';
import { packageVersion } from '../package-root.ts';
import { jsonSchemaOf } from '../scenario/json-schema.ts';

const PROBLEM_FIELDS = ['type', 'title', 'status', 'code', 'detail', 'request_id'];
const PROBLEM = {
  type: 'object',
  required: PROBLEM_FIELDS,
  properties: Object.fromEntries(
    PROBLEM_FIELDS.map((name) => [name, { type: name === 'status' ? 'integer' : 'string' }]),
  ),
};

/** The control API's description, from the schemas that validate its requests. */
export function openApiDocument(): object {
  const paths: Record<string, object> = {
    '/health': { get: { operationId: 'health', summary: 'Always open.', security: [], responses: responses(200) } },
    '/openapi.json': { get: { operationId: 'openapi', summary: 'This document.', responses: responses(200) } },
  };
  for (const [operationId, endpoint] of Object.entries<Endpoint>(ENDPOINTS)) {
    const { path, method } = endpoint;
    paths[path] = { ...paths[path], [method.toLowerCase()]: { operationId, ...describe(endpoint) } };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'noryo-sim control API', version: packageVersion() },
    servers: [{ url: '/_sim' }],
    security: [{}, { controlToken: [] }],
    paths,
    components: {
      securitySchemes: { controlToken: { type: 'http', scheme: 'bearer' } },
      schemas: { Problem: PROBLEM },
    },
  };
}

function describe({ path, status, summary, query, body }: Endpoint): object {
  const inPath = path.includes('{id}') ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : [];
  const inQuery = Object.entries(jsonSchemaOf(query).properties ?? {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema,
  }));
  return {
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { required: true, content: { 'application/json': { schema: jsonSchemaOf(body) } } },
    responses: responses(status),
  };
}

function responses(status: number): object {
  const problem = { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } };
  return {
    [status]: { description: 'Done.', content: { 'application/json': { schema: { type: 'object' } } } },
    default: { description: 'Refused. The detail says why.', content: problem },
  };
}
