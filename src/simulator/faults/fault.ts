import { parseDelay } from '../../base/time/duration.ts';
import type { Problem } from '../../noryo/contract/problem.ts';
import type { Settings } from '../../noryo/contract/settings.ts';

/** The places where an attempt can meet a fault, in the order in which it passes them. */
export const POINTS = ['connection', 'arrival', 'engine', 'settlement', 'delivery'] as const;
export type Point = (typeof POINTS)[number];

/** Every option that some fault takes. */
export interface FaultOptions {
  /** How long: a duration such as `'250ms'` or `'3s'`, or a range such as `'100ms..2s'` from which the seed picks. */
  delay?: string;
  /** How the connection ends: a TCP `reset`, or a `clean` close. */
  close?: 'reset' | 'clean';
  /** Which refusal to give. */
  code?: 'transaction_id_conflict' | 'result_content_expired';
  /** The `Retry-After` to send, such as `'3s'`. Defaults to the `retryAfter` setting. */
  retryAfter?: string;
  /** Whether `Retry-After` is written as `seconds` or as an HTTP `date`. */
  retryAfterAs?: 'seconds' | 'date';
  /** Whether an attempt that passes the bound is settled all the same. By default the seed decides. */
  settled?: boolean;
  /** A standing quota, such as `'5/s'` or `'100/10m'`. Only the attempts over it are hit. */
  limit?: string;
  /** The status of the gateway's page. */
  status?: 200 | 502 | 503 | 504;
  /** Whether the attempt got past the gateway to Noryo. */
  processed?: boolean;
  /** How long the rule lasts. Any rule may have it; a fault names it only to give it a default. */
  for?: string;
  /** Where it strikes. `hold` takes `engine`, `settlement` or `delivery`, and `kill` `engine`, `billed` or `answered`. */
  at?: 'engine' | 'settlement' | 'delivery' | 'billed' | 'answered';
  /** SIGKILL, or SIGTERM as in a deploy. */
  signal?: 'kill' | 'term';
  /** How long the call goes on before the kill, such as `'1s'`. */
  after?: string;
  /** Kills only the process that made the call, as when one child of a pool runs out of memory. */
  alone?: boolean;
}

export interface Fault<Name extends string = string, Options extends FaultOptions = FaultOptions> {
  name: Name;
  /** An `at` option overrides it, and `processed: false` makes it `arrival`. */
  point: Point;
  summary: string;
  /** The options that it takes, each with its default or `undefined`. */
  options: Options;
  /** What a fault at the `connection` point does to the port. No attempt meets it, so its `effect` is empty. */
  port?: 'closed' | 'stalled';
  /** The values of its `at` option, each with the point that it stands for. */
  places?: Partial<Record<NonNullable<FaultOptions['at']>, Point>>;
  /** It acts on the client's process, which only `check` and `fuzz` have. */
  needsClient?: true;
  /** Null if it passes this attempt by, and keeps its use for another. */
  effect(options: Options, context: FaultContext): Effect | null;
}

export interface FaultContext {
  settings: Settings;
  hasTransactionId: boolean;
  /** At delivery: the answer is a 200. */
  hasResult: boolean;
  /** For a rule with a `limit`: how long until its quota has room again. */
  quotaWaitMs?: number;
  /** A seeded number in [0, 1), one for each purpose. */
  draw(purpose: string): number;
}

/** What a fault does, as data. Its parts apply in this order. */
export interface Effect {
  /** A wait before the signal. */
  afterMs?: number;
  /** Sent to the client. */
  signal?: 'SIGKILL' | 'SIGTERM';
  /** The signal goes only to the process that made the call. */
  isAlone?: boolean;
  hold?: true;
  delayMs?: number;
  /** The bound that the delay counts against, and what happens when it is passed. */
  bound?: { setting: 'engineBound' | 'contentionBound' | 'settlementBound'; failure: Failure };
  /** Replaces the engine's result. */
  result?: 'partial' | 'not_found';
  failure?: Failure;
}

export interface Failure {
  /** The answer, at the engine or at settlement. */
  problem?: Problem;
  /** The settlement is written in spite of the answer. */
  settles?: boolean;
  /** What happens to the connection, at arrival or at delivery. */
  delivery?: DeliveryFault;
}

export type DeliveryFault =
  | { send: 'nothing' | 'half'; close: 'reset' | 'clean' | 'never' }
  | { send: 'gateway-page'; status: number; close?: undefined }
  | { send: 'trickle'; overMs: number; close?: undefined };

/** Types a fault's options by their whole range. One that has a default is always there. */
export function defineFault<const Name extends string, const Defaults extends FaultOptions>(
  fault: Omit<Fault<Name, Taken<Defaults>>, 'options'> & { options: Defaults },
): Fault<Name, Taken<Defaults>> {
  return fault as Fault<Name, Taken<Defaults>>;
}

type Taken<Defaults> = {
  [Name in keyof Defaults & keyof FaultOptions]: Defaults[Name] extends undefined
    ? FaultOptions[Name]
    : NonNullable<FaultOptions[Name]>;
};

export function drawDelayMs(delay: string, { draw }: FaultContext): number {
  const { minMs, maxMs } = parseDelay(delay);
  return minMs === maxMs ? minMs : minMs + Math.round((maxMs - minMs) * draw('delay'));
}
