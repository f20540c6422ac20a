import { draw } from '../../base/chance/draw.ts';
import { InputError } from '../../base/input/input-error.ts';
import { quoted } from '../../base/input/printable.ts';
import { formatDuration } from '../../base/time/duration.ts';
import { elapsedMs, isoTime } from '../../base/time/real-time.ts';
import { journalReport, type Report } from '../../judge/findings/journal-report.ts';
import type { Leniency } from '../../judge/verdict.ts';
import type { Settings } from '../../noryo/contract/settings.ts';
import type { Ledger, Page, StoredKey, StoredTransaction } from '../../noryo/store/records.ts';
import type { Point } from '../../simulator/faults/fault.ts';
import { dueOnce, isBefore } from '../../simulator/faults/fault-plan.ts';
import { type Match, matcherFor, matchesAll } from '../../simulator/faults/match.ts';
import { pointOf, type Rule, type RuleStatus } from '../../simulator/faults/rule.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Simulation, SimulationOptions } from '../../simulator/simulation.ts';
import type { Workspace, WorkspaceConfig } from '../../simulator/workspace.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { AttemptWatch } from './attempt-watch.ts';
import { readJournals, unfinishedAttempts } from './read-journals.ts';
import { ruleStatuses } from './rule-statuses.ts';
import type { Clock, JournalView } from './views.ts';

/** Everything that a front end can do to one workspace, or to all (`*`). Its arguments are already validated. */
export class Controls {
  constructor(
    private readonly simulation: Simulation,
    readonly workspace: string,
    /** Ends their waits, once whoever asked has left. */
    private readonly signal?: AbortSignal,
  ) {}

  in(workspace: string): Controls {
    return new Controls(this.simulation, workspace, this.signal);
  }

  arm(rule: Rule): RuleStatus {
    return this.armScenario({ faults: [rule] })[0] as RuleStatus;
  }

  /** Adds the scenario's rules after those already armed, and takes its seed, settings and merchants. */
  armScenario({ faults = [], seed, settings, merchants }: Omit<SimulationOptions, 'db'>): RuleStatus[] {
    const ids = new Set(this.simulation.workspaces.arm(this.workspace, faults).map(({ id }) => id));
    if (seed !== undefined) for (const config of this.#configs()) config.seed = seed;
    if (merchants) for (const config of this.#configs()) config.merchants = merchants;
    if (settings) this.changeSettings(settings);
    return this.#changed(this.rules().filter(({ id }) => ids.has(id)));
  }

  rules(): RuleStatus[] {
    return ruleStatuses(this.simulation.workspaces, this.workspace);
  }

  /** Returns the rules as they last stood. A `*` rule stops applying here, and stays armed elsewhere. */
  disarmAll(): RuleStatus[] {
    const rules = this.rules();
    this.simulation.workspaces.disarm(this.workspace, () => true);
    return this.#changed(rules);
  }

  /** An id names its rule in whichever workspace it is, as in `release`. */
  disarm(id: string): RuleStatus {
    const rule = this.#findRule(id);
    this.simulation.workspaces.disarm(ALL, (entry) => entry.id === id);
    return this.#changed(rule);
  }

  /** Releases what one hold is holding or, with no id, all that is held here. Returns how many attempts that was. */
  release(id?: string): number {
    const workspaces =
      id === undefined ? this.#selected() : this.simulation.workspaces.select(this.#findRule(id).workspace);
    const holds = workspaces.flatMap(({ scheduler }) =>
      scheduler.rules.filter(({ entry }) => (id ?? entry.id) === entry.id),
    );
    return holds.reduce((released, hold) => released + hold.release(), 0);
  }

  /** Releases one held attempt. Returns 1, or 0 if it is not held. */
  releaseAttempt(attempt: Attempt): number {
    return Number(this.simulation.inFlight(attempt)?.release() ?? false);
  }

  /** Has a held attempt meet this fault once it is released. */
  endHeldWith(attempt: Attempt, rule: Rule): void {
    const step = attempt.step as Point;
    if (isBefore(pointOf(rule), step))
      throw new InputError(`This attempt is held at ${step}, and ${rule.fault} strikes before that`);
    const live = this.simulation.inFlight(attempt);
    if (live) live.chosenEnd = dueOnce(rule, (purpose) => draw(this.seed(), purpose, attempt.sequence));
  }

  seed(): number {
    return this.#configs()[0].seed;
  }

  settings(): Settings {
    return this.#configs()[0].settings;
  }

  changeSettings(changes: Partial<Settings>): Settings {
    for (const config of this.#configs()) config.settings = { ...config.settings, ...changes };
    for (const { journal, config } of this.#selected()) journal.trim(config.settings.journalLimit);
    return this.#changed(this.settings());
  }

  clock(): Clock {
    const { clocks } = this.simulation;
    return { now: isoTime(clocks.nowMs(this.workspace)), offsetMs: clocks.offsetMs(this.workspace) };
  }

  advanceClock(ms: number): Clock {
    this.#selected();
    this.simulation.clocks.advance(this.workspace, ms);
    return this.#changed(this.clock());
  }

  journal(match?: Match): JournalView {
    return readJournals(this.#selected(), match);
  }

  /** Forgets the finished attempts, and keeps what is stored. Returns how many there were. */
  clearJournal(): number {
    return this.#changed(this.#selected().reduce((sum, { journal }) => sum + journal.clear(), 0));
  }

  /** Resolves once `count` attempts have finished, or are held, hung or waiting for a key. */
  async waitForAttempts(count: number, waitMs: number, match?: Match): Promise<void> {
    const watch = new AttemptWatch(this.simulation, this.workspace, match);
    if (await this.simulation.until(() => watch.atRest >= count, waitMs, this.signal).finally(() => watch.stop()))
      return;
    const ending = this.simulation.isClosed ? 'when the simulator closed' : `after ${formatDuration(waitMs)}`;
    const message = `only ${watch.atRest} of ${count} attempts had finished or were held up ${ending}, in workspace ${this.workspace}. Check the client's URL and credential.`;
    throw new InputError(message, { status: 408, code: 'wait_timed_out' });
  }

  /**
   * Resolves once no attempt is unfinished, or else after `waitMs`. Once none is running, the rest are held, hung, or
   * waiting for one that is held. They get only `parkedWaitMs`: time enough to notice that their client has left.
   */
  async waitForQuiet(waitMs: number, parkedWaitMs: number, match?: Match): Promise<void> {
    const watch = new AttemptWatch(this.simulation, this.workspace, match);
    try {
      const startMs = elapsedMs();
      await this.simulation.until(() => watch.running.size === 0, waitMs, this.signal);
      const leftMs = waitMs - (elapsedMs() - startMs);
      await this.simulation.until(() => watch.unfinished.size === 0, Math.min(parkedWaitMs, leftMs), this.signal);
    } finally {
      watch.stop();
    }
    if (this.simulation.isClosed) throw new InputError('the simulator was closed while its attempts were awaited.');
  }

  /** How many attempts are on their way, and not parked. */
  runningCount(): number {
    return unfinishedAttempts(this.#selected()).filter(({ state }) => state === 'running').length;
  }

  /** Judges the journal as it stands, or only the attempts that match. */
  report({ match = {}, ...leniency }: Leniency & { match?: Match } = {}): Report {
    const journal = this.journal(match);
    const rules = this.rules().filter((rule) => matchesAll(match) || concerns(rule, match, journal.attempts));
    const units = matchesAll(match) ? this.units() : this.ledger(match, { limit: 0 }).units;
    return journalReport({ ...journal, rules, units }, leniency);
  }

  /** The bill alone, which is cheap to ask for. */
  units(): number {
    const units = this.simulation.store.unitsByWorkspace();
    return this.workspace === ALL
      ? [...units.values()].reduce((sum, own) => sum + own, 0)
      : (units.get(this.workspace) ?? 0);
  }

  ledger(match?: Match, page: Page = {}): Ledger {
    const filter = matchesAll(match) ? undefined : matcherFor(match);
    return this.simulation.store.listings.ledger(this.#nameOrNull(), page, filter);
  }

  keys(page: Page = {}): { keys: StoredKey[]; total: number } {
    const { store, clocks } = this.simulation;
    return store.listings.keys(this.#nameOrNull(), page, (name) => clocks.nowMs(name));
  }

  transactions(page: Page = {}): { transactions: StoredTransaction[]; total: number } {
    const { store, clocks } = this.simulation;
    return store.listings.transactions(this.#nameOrNull(), page, (name) => clocks.nowMs(name));
  }

  /** Every workspace that is in use or has a bill, whichever one these controls are for. */
  workspaceNames(): string[] {
    const inUse = this.simulation.workspaces.select(ALL).map(({ name }) => name);
    return [...new Set([...inUse, ...this.simulation.store.unitsByWorkspace().keys()])];
  }

  reset(): void {
    this.simulation.store.clear(this.#nameOrNull());
    this.simulation.clocks.reload();
    this.simulation.workspaces.forget(this.workspace);
    this.simulation.events.emit('reset', this.workspace);
    this.#changed(undefined);
  }

  #selected(): Workspace[] {
    return this.simulation.workspaces.select(this.workspace);
  }

  /** The first is the one to read. For `*` that is what future workspaces start with. */
  #configs(): [WorkspaceConfig, ...WorkspaceConfig[]] {
    const { workspaces } = this.simulation;
    if (this.workspace !== ALL) return [workspaces.obtain(this.workspace).config];
    return [workspaces.defaults, ...this.#selected().map(({ config }) => config)];
  }

  #nameOrNull(): string | null {
    return this.workspace === ALL ? null : this.workspace;
  }

  #findRule(id: string): RuleStatus {
    const rule = ruleStatuses(this.simulation.workspaces, ALL).find((candidate) => candidate.id === id);
    if (rule) return rule;
    throw new InputError(`no rule has the id ${quoted(id)}. It may have been removed, or reset.`, {
      status: 404,
      code: 'rule_not_found',
    });
  }

  #changed<Result>(result: Result): Result {
    this.simulation.events.emit('change');
    return result;
  }
}

/** Tests that share a credential share their rules too, and one test's unfired rule says nothing of another. */
function concerns({ match: aim = {} }: RuleStatus, match: Match, attempts: Attempt[]): boolean {
  const isAimedAlike = Object.entries(aim).every(([field, pattern]) => match[field as keyof Match] === pattern);
  return isAimedAlike || attempts.some(matcherFor(aim));
}
