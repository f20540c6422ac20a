import type { Attempt } from '../../simulator/journal/attempt.ts';

/** A result as Noryo made it, whether or not the client received it. */
export interface Version {
  id: string;
  revision: number;
  merchant: string | null;
  /** False for a refresh that was `partial` or `not_found`, and so left the transaction's result as it was. */
  isResult: boolean;
  attempt: Attempt;
}

export function versionsOf(attempts: readonly Attempt[]): Version[] {
  return attempts.flatMap((attempt) => {
    if (!attempt.noryoDid?.response) return [];
    const { id, revision, merchant, status } = JSON.parse(attempt.noryoDid.response);
    const isResult = attempt.route === 'create' || status === 'refresh_recalculated';
    return { id, revision, merchant: merchant?.name ?? null, isResult, attempt };
  });
}
