import { EventEmitter } from 'node:events';
import { randomSeed } from '../base/chance/draw.ts';
import { orNull } from '../base/common/or-null.ts';
import { after, elapsedMs, isoTime, wallMs } from '../base/time/real-time.ts';
import { type Call, type RawCall, readCall } from '../noryo/contract/call.ts';
import { DEFAULT_SETTINGS, type Settings } from '../noryo/contract/settings.ts';
import { type Merchants, MerchantUse } from '../noryo/engine/merchants.ts';
import { SqliteStore } from '../noryo/store/sqlite-store.ts';
import type { Wire } from '../noryo/wire/wire.ts';
import type { Channel, Ports } from './channel.ts';
import { Clocks } from './clocks.ts';
import type { Rule } from './faults/rule.ts';
import type { Attempt, Stray } from './journal/attempt.ts';
import type { ReceivedHeaders } from './journal/headers.ts';
import { newAttempt } from './journal/new-attempt.ts';
import { LiveAttempt } from './live-attempt.ts';
import type { KillClient } from './meet-faults.ts';
import { Passage, type SharedServices } from './passage.ts';
import type { Workspace } from './workspace.ts';
import { ALL, Workspaces } from './workspaces.ts';

/** Already validated. */
export interface SimulationOptions {
  seed?: number;
  settings?: Partial<Settings>;
  /** Armed for every workspace. */
  faults?: readonly Rule[];
  /** Asked before the built-in catalogue. */
  merchants?: Merchants;
  /** Added to the name of a merchant, by the status of its result. */
  nameSuffixes?: SharedServices['nameSuffixes'];
  db?: string;
  /** The shape in which to answer. Default: our own. */
  wire?: Wire;
  /** The clock of the journal's times. Default: real time. */
  timeMs?: () => number;
  /** Given by whoever runs the client. Without it, a `kill` cannot be armed. */
  killClient?: KillClient;
}

interface Events {
  /** Something that a front end may show has changed. */
  change: [];
  arrived: [Attempt];
  /** An attempt has been journalled, or may have changed its state. It comes before `change`. */
  moved: [Attempt];
  finished: [Attempt];
  /** A workspace, or `*`, has been reset. */
  reset: [string];
  /** The database's file has gone. It carries what to tell the user. */
  fileLost: [string];
  stray: [Stray];
  /** A bug of ours or a failing disk, which a client saw as `500 simulator_error`; or a port that was lost. */
  crash: [unknown];
}

/** One simulated Noryo, with no socket. `http/` hands it calls, and every front end drives it through `Controls`. */
export class Simulation implements SharedServices {
  readonly events = new EventEmitter<Events>().setMaxListeners(0);
  readonly workspaces: Workspaces;
  readonly store: SqliteStore;
  readonly clocks: Clocks;
  readonly merchantUse: MerchantUse | undefined;
  readonly killClient: KillClient | undefined;
  readonly nameSuffixes: SharedServices['nameSuffixes'];
  readonly wire: Wire | undefined;
  isClosed = false;
  /** Resolves once the port is closed or open, as the rules want it. Whoever owns the port sets this. */
  portSettled = async (): Promise<void> => {};
  readonly #timeMs: () => number;
  #sequence = 0;

  constructor(options: SimulationOptions = {}) {
    const { seed = randomSeed(), faults = [], merchants, db, killClient, nameSuffixes, wire } = options;
    const settings = { ...DEFAULT_SETTINGS, ...options.settings };
    this.workspaces = new Workspaces({ seed, settings }, killClient !== undefined, wire?.answerBytes);
    this.killClient = killClient;
    this.merchantUse = merchants && new MerchantUse(merchants);
    this.nameSuffixes = nameSuffixes;
    this.wire = wire;
    this.#timeMs = options.timeMs ?? elapsedMs;
    try {
      this.workspaces.arm(ALL, faults);
      this.store = new SqliteStore(db, (message) => this.events.emit('fileLost', message));
    } catch (error) {
      // A rule's timer would keep the process alive.
      this.workspaces.portRules.remove(() => true);
      throw error;
    }
    this.clocks = new Clocks(this.store);
  }

  receive(raw: RawCall, channel: Channel, headers: ReceivedHeaders = {}): void {
    const workspace = this.workspaces.obtain(raw.scope.workspace);
    const translated = raw.enrichmentId === null ? undefined : this.wire?.readRefresh(raw, this.store);
    const call = this.#withSubject(translated ?? readCall(raw, workspace.config.settings.economicFields));
    const entry = newAttempt(call, headers, ++this.#sequence, this.#timeMs(), this.clocks.nowMs(workspace.name));
    const attempt = new LiveAttempt(entry, channel, this.#timeMs, (changed) => this.#onChange(workspace, changed));
    this.workspaces.record(workspace, entry);
    workspace.inFlight.push(attempt);
    this.events.emit('moved', entry);
    void new Passage(call, workspace, attempt, this).run();
    this.events.emit('arrived', entry);
  }

  #onChange({ inFlight }: Workspace, attempt: LiveAttempt): void {
    this.events.emit('moved', attempt.entry);
    if (attempt.isFinished) {
      inFlight.splice(inFlight.lastIndexOf(attempt), 1);
      this.events.emit('finished', attempt.entry);
    }
    this.events.emit('change');
  }

  /** A refresh names no transaction, but rules and filters should find it by the one that it refreshes. */
  #withSubject(call: Call): Call {
    if (call.enrichmentId === null) return call;
    // If the store fails, it fails again in the passage, where the journal records it.
    const found = orNull(() => this.store.findEnrichment(call.scope, call.enrichmentId as string));
    return found ? { ...call, transactionId: found.transactionId, descriptor: found.descriptor } : call;
  }

  /** The ports of an attempt's connection, while it is in flight. */
  connectionOf(attempt: Attempt): Ports | null {
    return this.inFlight(attempt)?.channel.ports?.() ?? null;
  }

  inFlight(attempt: Attempt): LiveAttempt | undefined {
    return this.workspaces.obtain(attempt.workspace).inFlight.find(({ entry }) => entry === attempt);
  }

  /** Offers a new connection to the rules, and says whether one stalls it. */
  stallsNextConnection(): boolean {
    const isStalled = this.workspaces.portRules.stallsNext(this.workspaces.defaults.seed);
    if (isStalled) this.events.emit('change');
    return isStalled;
  }

  noteStray(request: Omit<Stray, 'sequence' | 'time'>): void {
    const stray = { sequence: ++this.#sequence, time: isoTime(wallMs()), ...request };
    this.workspaces.obtain(stray.workspace).journal.addStray(stray);
    this.events.emit('stray', stray);
    this.events.emit('change');
  }

  onCrash(error: unknown): void {
    this.events.emit('crash', error);
  }

  /** Resolves with true as soon as `holds` does, or with false after `waitMs` or on closing. Rejects if `signal` aborts. */
  until(holds: () => boolean, waitMs: number, signal?: AbortSignal): Promise<boolean> {
    if (holds()) return Promise.resolve(true);
    if (signal?.aborted) return Promise.reject(signal.reason);
    return new Promise((resolve, reject) => {
      const end = (): void => {
        cancelTimer();
        this.events.off('change', check);
        signal?.removeEventListener('abort', end);
        if (signal?.aborted) reject(signal.reason);
        else resolve(!this.isClosed && holds());
      };
      const check = (): void => {
        if (this.isClosed || holds()) end();
      };
      const cancelTimer = after(waitMs, end);
      this.events.on('change', check);
      signal?.addEventListener('abort', end);
    });
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.workspaces.portRules.remove(() => true);
    for (const workspace of this.workspaces.select(ALL)) workspace.cutAttempts();
    this.events.emit('change');
    this.store.close();
  }
}
