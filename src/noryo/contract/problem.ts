const PROBLEMS = {
  identifier_required: [400, 'Identifier required'],
  idempotency_key_required: [400, 'Idempotency key required'],
  invalid_idempotency_key: [400, 'Invalid idempotency key'],
  invalid_request: [400, 'Invalid request'],
  invalid_credential: [401, 'Invalid credential'],
  enrichment_not_found: [404, 'Enrichment not found'],
  route_not_found: [404, 'Route not found'],
  method_not_allowed: [405, 'Method not allowed'],
  idempotency_key_reuse: [409, 'Idempotency key reuse'],
  transaction_id_conflict: [409, 'Transaction id conflict'],
  refresh_not_available: [409, 'Refresh not available'],
  result_content_expired: [410, 'Result content expired'],
  payload_too_large: [413, 'Payload too large'],
  rate_limited: [429, 'Rate limited'],
  internal_error: [500, 'Internal error'],
  engine_error: [503, 'Engine error'],
  busy: [503, 'Busy'],
} as const;

export type ProblemCode = keyof typeof PROBLEMS;
export const PROBLEM_CODES = Object.keys(PROBLEMS) as ProblemCode[];
/** Those that Noryo's pages name. The others are our guesses. */
export const DOCUMENTED_CODES: ProblemCode[] = [
  'identifier_required',
  'idempotency_key_reuse',
  'transaction_id_conflict',
  'result_content_expired',
  'internal_error',
  'engine_error',
  'busy',
];

export interface RetryAfter {
  ms: number;
  as: 'seconds' | 'date';
}

/** Any answer but a 200. Problems are returned, never thrown: an exception is a bug of ours. */
export interface Problem {
  kind: 'problem';
  status: number;
  code: string;
  title: string;
  detail: string;
  retryAfter?: RetryAfter;
}

export function problem(code: ProblemCode, detail: string): Problem {
  const [status, title] = PROBLEMS[code];
  return { kind: 'problem', status, code, title, detail };
}

export function isProblem(value: object): value is Problem {
  return 'kind' in value && value.kind === 'problem';
}

export function problemBody({ code, title, status, detail }: Problem, requestId: string): string {
  const type = `https://developer.noryo.app/errors/${code}`;
  return JSON.stringify({ type, title, status, code, detail, request_id: requestId } satisfies ErrorAnswer);
}

// Each of these has several causes, real or injected, which an answer must not tell apart.
export const ENGINE_ERROR = problem('engine_error', 'the resolution engine gave no result');
export const INTERNAL_ERROR = problem('internal_error', 'the outcome of this attempt could not be confirmed');
export const ID_CONFLICT = problem(
  'transaction_id_conflict',
  'this external_transaction_id has another economic input',
);
export const CONTENT_EXPIRED = problem('result_content_expired', 'the result is over 90 days old');

export function busy(retryAfter: RetryAfter): Problem {
  return { ...problem('busy', 'the request could not be served in time; retry it after Retry-After'), retryAfter };
}

/** The body of a 4xx or a 5xx. */
export interface ErrorAnswer {
  type: string;
  title: string;
  status: number;
  code: string;
  detail: string;
  request_id: string;
}
