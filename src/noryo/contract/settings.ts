/** What Noryo does not publish, and the size of the journal. Durations are text with a unit, such as `'250ms'`. */
export interface Settings {
  /** The body's members that make up a transaction's economic input. */
  economicFields: string[];
  /** How long the engine may take before `503 engine_error`. Default `10s`. */
  engineBound: string;
  /** How long an attempt waits for an earlier one with its key before `503 busy`. Default `5s`. */
  keyWaitBound: string;
  /** How long contention may last before `503 busy`. Default `2s`. */
  contentionBound: string;
  /** How long settlement may take before `500 internal_error`. Default `10s`. */
  settlementBound: string;
  /** The `Retry-After` of a `503 busy`, sent as whole seconds, rounded up. Default `2s`. */
  retryAfter: string;
  /** How many attempts a workspace's journal keeps. Default 10,000. */
  journalLimit: number;
}

export const DEFAULT_SETTINGS: Settings = {
  economicFields: ['descriptor', 'amount', 'currency', 'date', 'country', 'mcc'],
  engineBound: '10s',
  keyWaitBound: '5s',
  contentionBound: '2s',
  settlementBound: '10s',
  retryAfter: '2s',
  journalLimit: 10_000,
};
