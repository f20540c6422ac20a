import { parse, stringify } from 'lossless-json';
import { parseDuration, SECOND_MS } from '../base/time/duration.ts';
import { canonicalJson } from '../noryo/contract/canonical-form.ts';
import { isJsonObject, type Json, type JsonObject, parseJsonBody } from '../noryo/contract/json-body.ts';
import type { HttpResult } from '../server/http/http-call.ts';
import type { Expectation } from '../simulator/scenario/step-schema.ts';

/** What a step came to. */
export interface Observation {
  result: HttpResult | null;
  /** The body of the 200 before this one. */
  previousBody: string | null;
  totalUnits: number;
}

export interface Miss {
  /** Below `expect`: `['status']`, or `['body', 'merchant', 'name']`. */
  path: string[];
  expected: string;
  actual: string;
}

/** The parts of an expectation that do not hold. */
export function findMisses(expectation: Expectation, { result, previousBody, totalUnits }: Observation): Miss[] {
  const { body, retryAfter, ...plain } = expectation;
  const answer = result?.ending === 'answer' ? result : null;
  const json = answer ? jsonOf(answer.body) : null;
  // A cut body's status counts only if the step expects a timeout or a dead connection.
  const head = answer ?? (plain.timeout || plain.deadConnection ? result : null);
  const actual = {
    status: head?.status ?? result?.ending.replace('-', ' '),
    code: json?.code,
    replayed: head?.headers['noryo-idempotency-replayed'] === 'true',
    sameBody: answer?.body === previousBody,
    timeout: result?.ending === 'timeout',
    deadConnection: result?.ending === 'dead-connection',
    totalUnits,
  };

  const misses = (Object.keys(plain) as (keyof typeof plain)[])
    .filter((field) => plain[field] !== actual[field])
    .map((field) => ({
      path: [field as string],
      expected: String(plain[field]),
      actual: String(actual[field] ?? 'none'),
    }));
  const seconds = head?.headers['retry-after'];
  if (retryAfter !== undefined && Number(seconds) * SECOND_MS !== parseDuration(retryAfter)) {
    misses.push({ path: ['retryAfter'], expected: retryAfter, actual: seconds?.replace(/^\d+$/, '$&s') ?? 'none' });
  }
  return body
    ? [...misses, ...bodyMisses(['body'], parse(stringify(body) as string) as Json, json ?? undefined)]
    : misses;
}

export function jsonOf(body: string): JsonObject | null {
  const json = parseJsonBody(body);
  return 'value' in json ? json.value : null;
}

function bodyMisses(path: string[], expected: Json, actual: Json | undefined): Miss[] {
  if (isJsonObject(expected) && isJsonObject(actual)) {
    return Object.entries(expected).flatMap(([name, member]) =>
      bodyMisses([...path, name], member, Object.hasOwn(actual, name) ? actual[name] : undefined),
    );
  }
  if (actual !== undefined && canonicalJson(expected) === canonicalJson(actual)) return [];
  return [{ path, expected: stringify(expected) as string, actual: stringify(actual) ?? 'none' }];
}
