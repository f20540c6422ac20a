/** A fact or an assumption about Noryo's contract, as docs/fidelity.md numbers it. */
export interface ContractRule {
  /** Such as `D22`. */
  id: string;
  /** Whether Noryo's pages say so, or the simulator assumes it. */
  basis: 'documented' | 'assumed';
  text: string;
}

export type RuleId = keyof typeof TEXTS;

const TEXTS = {
  D1: 'A create needs a key or a transaction id.',
  D6: 'A live key belongs to one request.',
  D8: 'A transaction id that is sent again is not billed again.',
  D13: 'A refresh needs a key.',
  D14: 'A partial or not_found refresh does not replace the result.',
  D19: 'An attempt with no answer may have been settled.',
  D21: 'A timeout or a 500 is retried, with the same body.',
  D22: 'One key serves every attempt of an operation.',
  D23: 'A client has a timeout and a maximum number of attempts.',
  D24: 'A client should send both identifiers.',
  A13: 'Each refresh that is recalculated raises the revision, by which a client can tell the newer result.',
  A17: 'A client retries a 429, a 5xx or a broken connection, backs off, waits out Retry-After and stops at any other 4xx.',
  A20: 'A client that says it is done has sent all of its work, and stored each result.',
  A21: "A client verifies the server's certificate before it sends its credential.",
};

export function contractRule(id: RuleId): ContractRule {
  return { id, basis: id.startsWith('D') ? 'documented' : 'assumed', text: TEXTS[id] };
}
