import type { Call } from './call.ts';
import { MAX_DESCRIPTOR_CHARACTERS, MAX_ID_CHARACTERS } from './field-limits.ts';
import { type Problem, problem } from './problem.ts';

export type CreateCall = Call & { descriptor: string; inputHash: string };

/** Refuses a create for anything that can be seen without the store. */
export function checkCreate(call: Call): CreateCall | Problem {
  if (call.refusal) return call.refusal;

  const { hasId } = call;
  if (call.key === null && !hasId) {
    return problem('identifier_required', 'provide an Idempotency-Key or an external_transaction_id');
  }
  if (hasId && !fits(call.transactionId, MAX_ID_CHARACTERS)) {
    return invalid(`external_transaction_id must be a string of 1 to ${MAX_ID_CHARACTERS} characters`);
  }
  // Two ids that differ only in a lone surrogate would be stored as one.
  if (call.transactionId?.isWellFormed() === false)
    return invalid('external_transaction_id must be well-formed Unicode');
  if (!call.descriptor?.trim()) return invalid('descriptor is required and must be a string that is not blank');
  if (!fits(call.descriptor, MAX_DESCRIPTOR_CHARACTERS)) {
    return invalid(`descriptor must have at most ${MAX_DESCRIPTOR_CHARACTERS} characters`);
  }
  return call as CreateCall;
}

/** Characters are code points, which take one or two of a string's units. */
function fits(text: string | null, maxCharacters: number): boolean {
  if (text === null || text.length > 2 * maxCharacters) return false;
  return text.length <= maxCharacters || [...text].length <= maxCharacters;
}

function invalid(detail: string): Problem {
  return problem('invalid_request', detail);
}
