import { CREATE_PATH, KEY_SYNTAX, refreshPath } from '../../noryo/contract/call.ts';
import type { Wire } from '../../noryo/wire/wire.ts';
import { packageVersion } from '../../package-root.ts';
import { basis } from './basis.ts';
import { merchantResponses } from './merchant-responses.ts';
import { createRequest, enrichment, merchant, problem } from './merchant-schemas.ts';
import { namedSchemas, reference } from './named-schemas.ts';
import { refreshBodySchema, wireResultSchema } from './wire-schemas.ts';

const ABOUT = `Unofficial, and never compared with the real API. A part marked "assumed" (x-assumed) is our guess, and one marked \
"documented" (x-documented) comes from Noryo's pages. The numbers are those of docs/fidelity.md in the noryo-sim package. \
Any other path is 404 route_not_found, and any other method 405 method_not_allowed (assumed: A14). \
A fault may also break the connection before or during any answer.`;

const KEY = { name: 'Idempotency-Key', in: 'header', schema: { type: 'string', pattern: KEY_SYNTAX.source } };

/** The Merchant API as it is simulated, in OpenAPI 3.1. */
export function merchantDocument(origin: string, wire?: Wire): object {
  const { path, subject } = wire?.shape.refresh ?? { path: refreshPath('{id}'), subject: 'id' };
  const schemas = namedSchemas({
    CreateRequest: createRequest,
    Enrichment: enrichment,
    Merchant: merchant,
    Problem: problem.meta(basis('A12', 'Noryo shows these fields for identifier_required alone.')),
  });
  const create = {
    operationId: 'createEnrichment',
    summary: 'Find the merchant behind a transaction.',
    ...basis('D1', 'It needs an Idempotency-Key, an external_transaction_id, or both. Send both.'),
    parameters: [{ ...KEY, ...basis('D5', 'The same for every attempt of one operation. It replays for 24 hours.') }],
    requestBody: { required: true, content: { 'application/json': { schema: reference('CreateRequest') } } },
    responses: merchantResponses('create', wire),
  };
  const subjectBasis = basis('A13', `The ${subject === 'id' ? 'enrichment' : 'transaction'}'s id.`);
  const refresh = {
    operationId: 'refreshEnrichment',
    summary: 'Work out the result again.',
    ...basis(
      'A13',
      `Noryo documents that refreshes exist, but not this path. ${subject ? 'Send no body, or {}.' : 'The body names the result.'}`,
    ),
    parameters: [
      ...(subject ? [{ name: subject, in: 'path', required: true, schema: { type: 'string' }, ...subjectBasis }] : []),
      { ...KEY, required: true, ...basis('D13', 'A refresh always needs one.') },
    ],
    ...(wire &&
      !subject && {
        requestBody: { required: true, content: { 'application/json': { schema: refreshBodySchema(wire) } } },
      }),
    responses: merchantResponses('refresh', wire),
  };
  return {
    openapi: '3.1.0',
    info: { title: "Noryo's Merchant API, as noryo-sim simulates it", version: packageVersion(), description: ABOUT },
    servers: [{ url: origin }],
    security: [{}, { credential: [] }],
    paths: { [CREATE_PATH]: { post: create }, [path]: { post: refresh } },
    components: {
      securitySchemes: {
        credential: { type: 'http', scheme: 'bearer', ...basis('A1', 'sim_test_NAME picks the workspace NAME.') },
      },
      schemas: wire ? { ...schemas, Enrichment: wireResultSchema(wire, schemas) } : schemas,
    },
  };
}
