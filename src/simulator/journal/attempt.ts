import type { Environment, Route } from '../../noryo/contract/backend.ts';
import type { Point } from '../faults/fault.ts';
import type { FaultName } from '../faults/list.ts';

export const STEPS = ['arrival', 'waiting', 'engine', 'settlement', 'delivery'] as const;
export type Step = (typeof STEPS)[number];

/** A POST to create or refresh: what the client saw of it, beside what Noryo did. */
export interface Attempt {
  /** Its place in the order of arrival, across workspaces. */
  sequence: number;
  requestId: string;
  workspace: string;
  environment: Environment;
  /** When it arrived, in ISO 8601. */
  time: string;
  /** When it arrived, in milliseconds since the simulator's process began, and those that a test's fake timers have skipped. */
  arrivedMs: number;
  /** When it arrived, by the workspace's clock, in milliseconds since 1970. */
  clockMs: number;

  route: Route;
  path: string;
  key: string | null;
  /** For a refresh, the id of the result that it asks for. */
  enrichmentId: string | null;
  /** For a refresh, that of the enrichment. Null if there is none or it cannot be read. */
  transactionId: string | null;
  descriptor: string | null;
  /**
   * The request's headers, named in lower case. `Authorization` and cookies are left out, and the value of a header
   * that we do not know is `[hidden]`.
   */
  headers: Record<string, string>;
  /** The request's body as it was sent. */
  body: string;
  /** Equal for attempts with the same path and JSON value. */
  requestHash: string;
  /** Equal for creates with the same economic input. Null for a refresh or an unreadable body. */
  inputHash: string | null;

  /** `waiting` is for an earlier attempt with its key, `held` is by a `hold`, and a `hung` answer will never end. */
  state: 'running' | 'waiting' | 'held' | 'hung' | 'finished';
  /** The step that it is in, or that it ended in. */
  step: Step;
  /** The time spent in each step that it has completed. */
  stepMs: Record<Step, number>;
  /** The faults that fired on it, in order. */
  faults: FaultName[];
  /** Each fault that hit it: under which rule, what it did, and whether the client was there to notice. */
  effects: FaultEffect[];
  /** Null until it has been answered or its connection has closed. */
  clientSaw: ClientSaw | null;
  /** Null until it has been processed. */
  noryoDid: NoryoDid | null;
  /** Which copy of the client sent it, where `check` runs several and the system tells. */
  replica?: number;
  /** Likewise, which of a config's `services`. */
  service?: string;
  /** What it added to the bill. */
  units: number;
}

export interface FaultEffect {
  fault: FaultName;
  /** The `id` of the rule that armed it. */
  ruleId: string;
  /** The fault and its options as `--fault` takes them, with nothing left to chance. */
  struckAs: string;
  point: Point;
  /**
   * `failed` is a 5xx or a dead connection, and `refused` a 4xx. A `damaged` answer arrives in part or as something
   * else, and a `stalled` one never ends. `delayed` and `held` only make it wait, and `altered` changes its result.
   * `killed` sends its client a `signal`.
   */
  effect: 'failed' | 'refused' | 'damaged' | 'stalled' | 'delayed' | 'held' | 'altered' | 'killed';
  signal?: 'SIGKILL' | 'SIGTERM';
  /** How long it was set to delay the attempt. */
  delayMs: number;
  /** False if the client had left by then. */
  reached: boolean;
}

export interface ClientSaw {
  /** A whole `answer`; a connection that we `reset` or `closed`; or the client `gave-up`. */
  outcome: 'answer' | 'reset' | 'closed' | 'gave-up';
  /** Null if no headers were sent. With any outcome but `answer`, the body was incomplete. */
  status: number | null;
  /** The error's code, in a whole answer. */
  code: string | null;
  /** The answer was a gateway's page, and so no result, even with the status 200. */
  fromGateway: boolean;
  replayed: boolean;
  deduplicated: boolean;
  /** The wait that a whole answer's `Retry-After` asked for. */
  retryAfterMs: number | null;
  /** As much of the body as was sent. */
  body: string;
  /** Since arrival. */
  afterMs: number;
}

export interface NoryoDid {
  /**
   * `settled`, `replayed` and `deduplicated` have a result. `refused` is a 4xx and `failed` a 5xx, with nothing stored.
   * `dropped` was never processed, `cut` was ended by a reset or a shutdown, and `crashed` is the simulator's own error.
   */
  outcome: 'settled' | 'replayed' | 'deduplicated' | 'refused' | 'failed' | 'dropped' | 'cut' | 'crashed';
  /** The error's code and detail, if it was refused, failed or crashed. */
  code: string | null;
  detail: string | null;
  /** The result's body, whether or not the client received it. */
  response: string | null;
  /** With a wire, the same in the shape in which it is sent. `response` and `code` keep ours. */
  wireResponse?: string;
  /** Since arrival. */
  afterMs: number;
}

/** A request that went to an unknown path, had the wrong method, never sent its body or could not be read; or a failed TLS handshake. */
export interface Stray {
  sequence: number;
  requestId: string;
  workspace: string;
  time: string;
  /** Like the path, empty if it is not known. */
  method: string;
  path: string;
  reason: 'wrong-path' | 'wrong-method' | 'body-never-arrived' | 'unreadable-request' | 'handshake-failed';
  /** For the last two reasons: the likely cause, such as `the client did not trust the certificate`. */
  cause?: string;
}

/** For sorting attempts and strays. */
export function byArrival(one: { sequence: number }, other: { sequence: number }): number {
  return one.sequence - other.sequence;
}
