import type { Route } from '../../noryo/contract/backend.ts';
import { PROBLEM_CODES, type ProblemCode, problem } from '../../noryo/contract/problem.ts';
import type { Wire } from '../../noryo/wire/wire.ts';
import { basis, labelOf } from './basis.ts';
import { reference } from './named-schemas.ts';

/** For each route that can give an error, the fact or assumption of docs/fidelity.md that says so. */
const SOURCES: Record<ProblemCode, Partial<Record<Route, string>>> = {
  identifier_required: { create: 'D1' },
  idempotency_key_required: { refresh: 'A13' },
  invalid_idempotency_key: { create: 'A14', refresh: 'A14' },
  invalid_request: { create: 'A14', refresh: 'A14' },
  invalid_credential: { create: 'A1', refresh: 'A1' },
  enrichment_not_found: { refresh: 'A13' },
  route_not_found: {},
  method_not_allowed: {},
  idempotency_key_reuse: { create: 'D6', refresh: 'D6' },
  // The refusal fault can give it to a refresh too.
  transaction_id_conflict: { create: 'D9', refresh: 'A13' },
  refresh_not_available: { refresh: 'A13' },
  result_content_expired: { create: 'D11', refresh: 'A13' },
  payload_too_large: { create: 'A14', refresh: 'A14' },
  rate_limited: { create: 'A18', refresh: 'A18' },
  internal_error: { create: 'D18', refresh: 'D18' },
  engine_error: { create: 'D15', refresh: 'D15' },
  busy: { create: 'D16', refresh: 'D16' },
};

/** Errors that are none of Noryo's. */
const OWN_ERRORS = [
  { status: 400, code: 'simulator_limit' },
  { status: 500, code: 'simulator_error' },
];

const text = { type: 'string' };
const REQUEST_ID = { 'Noryo-Request-Id': { ...basis('D3', 'Names this attempt. Log it.'), schema: text } };
const HEADERS_BY_STATUS: Record<number, object> = {
  401: { 'WWW-Authenticate': { ...basis('A1'), schema: text } },
  429: { 'Retry-After': { ...basis('A18', 'Seconds, or an HTTP date.'), schema: text } },
  503: {
    'Retry-After': { ...basis('D16', 'With busy.'), schema: { ...text, ...basis('A17', 'Seconds, or an HTTP date.') } },
  },
};

const GATEWAY = basis('A19', "A gateway's page, with no request id. The attempt may have been billed.");
const GATEWAY_PAGE = { 'text/html': { schema: { ...text, ...GATEWAY } } };

/** Every answer that a route can give, by status. */
export function merchantResponses(route: Route, wire?: Wire): Record<number, object> {
  const errors = [
    ...PROBLEM_CODES.flatMap((code) => {
      const source = SOURCES[code][route];
      return source ? [{ status: problem(code, '').status, code: wire?.nameOf(code) ?? code, source }] : [];
    }),
    ...OWN_ERRORS,
  ];
  const createdStatus = (route === 'create' && wire?.shape.createdStatus) || 200;
  const success = (about: string, others = {}): object => ({
    ...basis('A12', about),
    headers: {
      ...REQUEST_ID,
      'Noryo-Idempotency-Replayed': { ...basis('D5', 'Present on a replay.'), schema: { ...text, const: 'true' } },
    },
    content: { 'application/json': { schema: reference('Enrichment') }, ...others },
  });
  const responses: Record<number, object> = {
    [createdStatus]: success('A new result, or its replay.'),
    200: success(
      createdStatus === 200 ? 'A new, replayed or deduplicated result.' : 'A deduplicated result, or its replay.',
      GATEWAY_PAGE,
    ),
    431: basis('A14', 'The headers are too large. There is no body.'),
    502: { ...GATEWAY, content: GATEWAY_PAGE },
    504: { ...GATEWAY, content: GATEWAY_PAGE },
  };
  for (const status of new Set(errors.map((error) => error.status))) {
    responses[status] = errorResponse(
      status,
      errors.filter((error) => error.status === status),
    );
  }
  return responses;
}

function errorResponse(status: number, errors: { code: string; source?: string }[]): object {
  const codes = { type: 'object', properties: { code: { ...text, enum: errors.map(({ code }) => code) } } };
  const assumed = errors.flatMap(({ source }) => (source?.startsWith('A') ? source : []));
  return {
    description: errors
      .map(({ code, source }) => `${code} (${source ? labelOf(source) : "the simulator's own"})`)
      .join(', '),
    'x-assumed': [...new Set(assumed)].join(', ') || undefined,
    headers: { ...REQUEST_ID, ...HEADERS_BY_STATUS[status] },
    content: {
      'application/problem+json': { schema: { allOf: [reference('Problem'), codes] } },
      ...(status === 503 && GATEWAY_PAGE),
    },
  };
}
