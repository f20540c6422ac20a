import type { Route, Scope } from './backend.ts';
import { canonicalForm, canonicalJson, fingerprint } from './canonical-form.ts';
import { INVALID_CREDENTIAL } from './credential.ts';
import { type JsonBody, parseJsonBody, readJsonBody, TOO_LARGE } from './json-body.ts';
import { type Problem, problem } from './problem.ts';

export const CREATE_PATH = '/merchant/v1/enrichments';

export function refreshPath(enrichmentId: string): string {
  return `${CREATE_PATH}/${enrichmentId}/refresh`;
}

/** A POST to create or refresh, as it arrived. */
export interface RawCall {
  requestId: string;
  path: string;
  /** Given for a refresh, and only then. */
  enrichmentId: string | null;
  scope: Scope;
  hasValidCredential: boolean;
  key: string | null;
  /** Null if the body was over the limit. */
  bytes: Buffer | null;
}

/** A call, read as far as it can be: the journal wants the identifiers of a refused call too. */
export interface Call {
  requestId: string;
  route: Route;
  path: string;
  enrichmentId: string | null;
  scope: Scope;
  key: string | null;
  text: string;
  /** The parsed body is not kept: it can take twenty times its text, for as long as the attempt hangs. */
  hasMembers: boolean;
  /** Whether the body gives a transaction id, valid or not. */
  hasId: boolean;
  transactionId: string | null;
  descriptor: string | null;
  /** Equal for calls with the same path and JSON value. */
  requestHash: string;
  /** Equal for creates with the same economic input. */
  inputHash: string | null;
  /** The first thing wrong with the credential, the body or the key's syntax. */
  refusal: Problem | null;
}

export const KEY_SYNTAX = /^[\x21-\x7e]{1,255}$/;
const INVALID_KEY = problem(
  'invalid_idempotency_key',
  'send one Idempotency-Key, of 1 to 255 visible ASCII characters and no spaces',
);

export function readCall(raw: RawCall, economicFields: readonly string[]): Call {
  const { requestId, path, enrichmentId, scope, key } = raw;
  const route = enrichmentId === null ? 'create' : 'refresh';
  const json = readBody(raw.bytes, route);
  const body = 'value' in json ? json.value : null;
  return {
    requestId,
    route,
    path,
    enrichmentId,
    scope,
    key,
    text: json.text,
    hasMembers: body !== null && Object.keys(body).length > 0,
    hasId: (body?.external_transaction_id ?? null) !== null,
    transactionId: route === 'create' ? textOrNull(body?.external_transaction_id) : null,
    descriptor: textOrNull(body?.descriptor),
    requestHash: fingerprint(`${path} ${body ? canonicalJson(body) : `unreadable ${json.text}`}`),
    inputHash: body && route === 'create' ? fingerprint(canonicalForm(body, economicFields)) : null,
    refusal: firstRefusal(raw, json),
  };
}

function readBody(bytes: Buffer | null, route: Route): JsonBody {
  if (bytes === null) return { text: '', problem: TOO_LARGE };
  const json = readJsonBody(bytes);
  return route === 'refresh' && json.text.trim() === '' ? { ...parseJsonBody('{}'), text: json.text } : json;
}

function firstRefusal({ hasValidCredential, key }: RawCall, json: JsonBody): Problem | null {
  if (!hasValidCredential) return INVALID_CREDENTIAL;
  if ('problem' in json) return json.problem;
  return key === null || KEY_SYNTAX.test(key) ? null : INVALID_KEY;
}

function textOrNull(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null;
}
