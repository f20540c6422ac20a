import { TextDecoder } from 'node:util';
import { isLosslessNumber, type LosslessNumber, parse } from 'lossless-json';
import { messageOf } from '../../base/input/input-error.ts';
import { type Problem, problem } from './problem.ts';

export const MAX_BODY_BYTES = 1024 * 1024;
export const MAX_DEPTH = 64;
export const TOO_LARGE = problem('payload_too_large', 'the body is over 1 MiB');
const TOO_DEEP = problem('invalid_request', `the body is nested deeper than ${MAX_DEPTH} levels`);

/** A number that has over 15 digits, or an exponent, may not survive as a double. */
const FRAGILE_NUMBER = /[:,[]\s*-?\d(?:[\d.]{15}|[\d.]*e)/i;

/** Fragile numbers keep their digits: as doubles, two long amounts could pass for one. */
export type Json = string | number | boolean | null | LosslessNumber | Json[] | JsonObject;
export type JsonObject = { [member: string]: Json };

export type JsonBody = { text: string } & ({ value: JsonObject } | { problem: Problem });

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Reads a body as UTF-8 JSON, whatever its Content-Type says. */
export function readJsonBody(bytes: Buffer): JsonBody {
  try {
    return parseJsonBody(utf8.decode(bytes));
  } catch {
    return { text: bytes.toString(), problem: problem('invalid_request', 'the body is not valid UTF-8') };
  }
}

export function parseJsonBody(text: string): JsonBody {
  const refuse = (detail: string): JsonBody => ({ text, problem: problem('invalid_request', detail) });
  if (text.trim() === '') return refuse('the body is empty; send a JSON object');
  try {
    const value = parseJson(text);
    if (!isJsonObject(value)) return refuse('the body must be a JSON object');
    return isDeeperThan(MAX_DEPTH, value) ? { text, problem: TOO_DEEP } : { text, value };
  } catch (error) {
    // By name, since a test runner's sandbox has its own RangeError. It means that the parser ran out of stack.
    if ((error as Error).name === 'RangeError') return { text, problem: TOO_DEEP };
    return refuse(`the body is not valid JSON${placeOfJsonError(error)}`);
  }
}

/** A parser's own message may quote the text, which may be secret. */
export function placeOfJsonError(error: unknown): string {
  return / at position \d+(?=( \(line \d+ column \d+\))?$)/.exec(messageOf(error))?.[0] ?? '';
}

/** The engine's own parser is several times quicker, and serves nearly every body. */
export function parseJson(text: string): Json {
  if (!FRAGILE_NUMBER.test(text)) return JSON.parse(text);
  return parse(text, null, { onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isLosslessNumber(value);
}

function isDeeperThan(levels: number, value: Json): boolean {
  if (!Array.isArray(value) && !isJsonObject(value)) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeperThan(levels - 1, member));
}
