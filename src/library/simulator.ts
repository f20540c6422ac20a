import type { Report } from '../judge/findings/journal-report.ts';
import type { Leniency } from '../judge/verdict.ts';
import type { Settings } from '../noryo/contract/settings.ts';
import type { MerchantEntry } from '../noryo/engine/merchants.ts';
import type { Ledger, Page, StoredKey, StoredTransaction } from '../noryo/store/records.ts';
import type { Clock, JournalView, SavedScenario } from '../server/control/views.ts';
import type { FaultName } from '../simulator/faults/list.ts';
import type { Match } from '../simulator/faults/match.ts';
import type { RuleInput, RuleOptions, RuleStatus } from '../simulator/faults/rule.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';

/** One workspace of a simulator, whether it runs in this process or in another. */
export interface Simulator extends AsyncDisposable {
  /** The origin to give your client, such as `http://127.0.0.1:4820`. */
  readonly url: string;
  /** The credential that reaches this workspace. Send it as `Authorization: Bearer <apiKey>`. */
  readonly apiKey: string;
  /** What decides every chance in this workspace. Give it to `startSimulator` to repeat a run. */
  readonly seed: number;
  /** If it was started with `https: true`, the certificate of the authority for your client to trust, in PEM. */
  readonly ca?: string;
  /** The origin of the control port, if it has one. */
  readonly controlUrl?: string;

  /**
   * Arms a fault, by default for the next attempt. Rules fire in the order in which they were armed.
   * @example
   * await sim.inject('settled-500');
   * await sim.inject('slow-engine', { delay: '3s', times: 2 });
   */
  inject<Name extends ArmableFault>(fault: Name, options?: RuleOptions<Name>): Promise<RuleHandle>;
  /** Arms a scenario's faults, and takes its seed, settings and merchants. Give a bundled name, a file or the scenario itself. */
  scenario(scenario: ScenarioName | (string & {}) | ScenarioInput): Promise<void>;
  /** The rules, each with how often it has fired. */
  faults(): Promise<RuleStatus[]>;
  /** Disarms the rule with this id, or every rule, and releases what they hold. */
  disarm(id?: string): Promise<void>;

  /** Lets every held attempt go on, and returns how many. */
  release(): Promise<number>;

  /** What has happened, as a scenario whose faults strike the same calls again. */
  history(): Promise<SavedScenario>;
  /** Changes the settings given, if any, and returns them all. */
  settings(changes?: Partial<Settings>): Promise<Settings>;
  /**
   * Moves this workspace's clock on, which ages keys (24 hours) and results (90 days). Delays and bounds keep real time.
   * @param duration Text with a unit: `'25h'`, `'21 days'`.
   */
  advanceClock(duration: string): Promise<Clock>;

  /** The attempts in order of arrival, those in flight included: what the client saw, and what Noryo did. */
  attempts(filter?: AttemptFilter): Promise<Attempt[]>;
  /** The attempts, how many the journal has dropped, and other requests, such as those to a wrong path. */
  journal(filter?: AttemptFilter): Promise<JournalView>;
  /** Resolves with the attempts once `count` have finished, or are held, hung or waiting for a key. */
  waitForAttempts(count: number, options?: WaitOptions): Promise<Attempt[]>;
  /** The bill, in `units`, and its charges. */
  ledger(filter?: Match & Page): Promise<Ledger>;
  /** The memorised keys, expired ones included. */
  keys(page?: Page): Promise<StoredKey[]>;
  /** The transactions recorded under an `external_transaction_id`. */
  transactions(page?: Page): Promise<StoredTransaction[]>;

  /** Judges the client by its attempts, taking its run as over. It first waits briefly for those still running. */
  report(options?: ReportOptions): Promise<Report>;
  /**
   * Rejects, with each mistake's timeline and fix, unless the verdict is `pass`. A run that proves nothing, because no
   * attempt arrived or a rule never fired, rejects too.
   * @example
   * await sim.inject('settled-500');
   * await myClient(sim.url, sim.apiKey).enrich(transaction);
   * await sim.verify({ strict: true });
   */
  verify(options?: ReportOptions): Promise<void>;

  /** Clears this workspace's data, clock, settings, journal and own rules. Its attempts in flight never settle. */
  reset(): Promise<void>;
  /** The same simulator seen from another workspace, which has its own faults, clock and bill. `'*'` is all of them. */
  workspace(name: string): Simulator;
  /** Stops the simulator, if this is the handle that `startSimulator` returned. On any other it does nothing. */
  close(): Promise<void>;
}

/** `kill` needs a process, which only `check` has. */
export type ArmableFault = Exclude<FaultName, 'kill'>;

/** The bundled scenarios that have something to arm. */
export type ScenarioName =
  | 'bad-day'
  | 'blackout'
  | 'bounds'
  | 'concurrent-twins'
  | 'contention'
  | 'cut-body'
  | 'double-billing'
  | 'drop-request'
  | 'drop-response'
  | 'engine-error'
  | 'gateway-error'
  | 'hang'
  | 'outage'
  | 'rate-limit'
  | 'refusal'
  | 'refuse-connections'
  | 'restart'
  | 'settled-500'
  | 'slow-engine'
  | 'stall-body'
  | 'stall-connection'
  | 'told-to-wait'
  | 'trickle-body'
  | 'unsettled-500';

/** An armed rule. */
export interface RuleHandle {
  readonly id: string;
  /** How many attempts it has hit. */
  fired(): Promise<number>;
  /** Lets the attempts that this `hold` is holding go on, and returns how many. Call `waitForAttempts` first. */
  release(): Promise<number>;
  /** Disarms it, and releases what it holds. */
  remove(): Promise<void>;
}

export interface ScenarioInput {
  description?: string;
  seed?: number;
  settings?: Partial<Settings>;
  /** Your own merchants, or the name of a YAML, JSON or CSV file of them. */
  merchants?: string | MerchantEntry[];
  faults?: (FaultName | RuleInput)[];
}

export interface AttemptFilter extends Match, Page {
  /** A `Noryo-Request-Id`, to find that one attempt. */
  requestId?: string;
  /** Only those with a higher `sequence`. */
  after?: number;
}

export interface ReportOptions extends Match, Leniency {
  /** How long to wait for attempts that have not finished. Default `'4s'`, and less for one that is held or hung. */
  wait?: string;
}

export interface WaitOptions extends Match {
  /** How long to wait before rejecting. Default `'5s'`, or in a matcher `'4s'`. */
  wait?: string;
}
