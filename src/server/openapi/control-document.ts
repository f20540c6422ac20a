import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { packagePath, packageVersion } from '../../package-root.ts';
import { jsonSchemaOf } from '../../simulator/scenario/json-schema.ts';
import type { Endpoint } from '../control/endpoint.ts';
import { ENDPOINTS } from '../control/endpoints.ts';
import { problem } from './merchant-schemas.ts';
import { namedSchemas, reference } from './named-schemas.ts';

const health = z.object({
  status: z.literal('ok'),
  name: z.literal('noryo-sim'),
  merchantUrl: z.string().optional().describe('On a separate control port: where the Merchant API is.'),
});

const GUARD_ERRORS = {
  401: refusal('control_token_required: the simulator listens beyond loopback.'),
  403: refusal('forbidden: the request has an Origin, or its Host is not loopback.'),
};
const COMMON_ERRORS = {
  ...GUARD_ERRORS,
  400: refusal('invalid_request or simulator_limit. The detail says why.'),
  413: refusal('payload_too_large: the body is over 1 MiB.'),
  default: refusal('Any other error, such as 500 simulator_error.'),
};

/** The control API in OpenAPI 3.1. Its requests are described by the schemas that validate them. */
export function controlDocument(origin = ''): object {
  // `npm run schema` writes this file from the types that the endpoints return.
  const { results, schemas } = JSON.parse(readFileSync(packagePath('assets/control-results.json'), 'utf8'));
  const healthResponses = { 200: success(reference('Health')) };
  const ownResponses = { 200: success({ type: 'object' }), ...GUARD_ERRORS };
  const paths: Record<string, object> = {
    '/health': { get: { operationId: 'health', summary: 'Always open.', security: [], responses: healthResponses } },
    '/openapi.json': { get: { operationId: 'openapi', summary: 'This document.', responses: ownResponses } },
  };
  for (const [operationId, endpoint] of Object.entries<Endpoint>(ENDPOINTS)) {
    const { path, method } = endpoint;
    const operation = { operationId, ...describe(endpoint, results[operationId]) };
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'noryo-sim control API', version: packageVersion() },
    servers: [{ url: `${origin}/_sim` }],
    security: [{}, { controlToken: [] }],
    paths,
    components: {
      securitySchemes: { controlToken: { type: 'http', scheme: 'bearer' } },
      schemas: { ...schemas, ...namedSchemas({ Health: health, Problem: problem }) },
    },
  };
}

function describe({ path, status, summary, query, body }: Endpoint, resultName: string): object {
  const hasId = path.includes('{id}');
  const queryFields = jsonSchemaOf(query).properties ?? {};
  const inPath = hasId ? [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] : [];
  const inQuery = Object.entries(queryFields).map(([name, schema]) => ({ name, in: 'query', schema }));
  const asText = 'format' in queryFields ? { 'text/plain': { schema: { type: 'string' } } } : {};
  return {
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { required: true, content: { 'application/json': { schema: jsonSchemaOf(body) } } },
    responses: {
      [status]: success(reference(resultName), asText),
      ...(hasId && { 404: refusal('rule_not_found: no rule has this id.') }),
      ...('count' in queryFields && { 408: refusal('wait_timed_out: fewer than count had finished or were held up.') }),
      ...COMMON_ERRORS,
    },
  };
}

function success(schema: object, otherContent: object = {}): object {
  return { description: 'Done.', content: { 'application/json': { schema }, ...otherContent } };
}

function refusal(description: string): object {
  const headers = { 'Noryo-Request-Id': { schema: { type: 'string' } } };
  return { description, headers, content: { 'application/problem+json': { schema: reference('Problem') } } };
}
