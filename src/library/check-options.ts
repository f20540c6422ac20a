import type { MistakeName } from '../judge/mistakes.ts';
import type { StartOptions } from './start-simulator.ts';

/** What a client's function is called with, once for each run of its work. */
export interface ClientContext {
  /** The simulator's origin. */
  url: string;
  apiKey: string;
  /** Aborts when the run is stopped, at its time limit or to stand for a restart. */
  signal: AbortSignal;
  /** An empty folder that lasts for the trial. */
  dir: string;
  /** With `https`, the certificate of the authority to trust. */
  ca?: string;
}

/** It does a few rows of work, and rejects unless it has their results. */
export type ClientFunction = (context: ClientContext) => unknown;

export interface CheckClientOptions
  extends Pick<StartOptions, 'seed' | 'settings' | 'merchants' | 'wire' | 'host' | 'port' | 'https'> {
  /** Default: both. The others need a process, and so `noryo-sim check`. */
  suite?: FunctionSuite | FunctionSuite[];
  /** Trials or scenario files, in place of the default suites. */
  scenario?: string | string[];
  /** Trials to leave out. */
  skip?: string | string[];
  /** Mistakes to waive, everywhere or in one trial. */
  allow?: Waiver | Waiver[];
  /** Fail on warnings too. */
  strict?: boolean;
  /** How many trials run at once. Default 16, or 1 with `before`, `results` or `port`. */
  jobs?: number;
  /** For one run of the function, counted again after each fault. Default `'45s'`. */
  timeLimit?: string;
  /** Gives what the client has stored: an object for each row, with `transactionId` and `id`, `merchant` or `revision`. */
  results?(context: ClientContext): Iterable<object> | Promise<Iterable<object>>;
  /** Clears the client's state before each trial. */
  before?(context: ClientContext): unknown;
}

type FunctionSuite = 'basic' | 'network';
type Waiver = MistakeName | `${MistakeName}@${string}`;
