import { InputError } from '../base/input/input-error.ts';
import { DEFAULT_WORKSPACE } from '../noryo/contract/credential.ts';
import { type RuleEntry, ruleEntry, type Tally } from './faults/armed-rule.ts';
import { faultNamed } from './faults/list.ts';
import { PortRules } from './faults/port-rules.ts';
import { RecentMap } from './faults/recent-map.ts';
import { pointOf, type Rule } from './faults/rule.ts';
import type { Attempt } from './journal/attempt.ts';
import { Journal } from './journal/journal.ts';
import { Workspace, type WorkspaceConfig } from './workspace.ts';

/** In place of a workspace's name: every one, present and future. */
export const ALL = '*';
const MAX_WORKSPACES = 10_000;
const MAX_RULES = 1000;
/** Across workspaces. A `*` rule counts once for each, since each keeps its own tally. */
const MAX_RULES_IN_ALL = 200_000;
/** One for each operation that a `per=operation` rule has met. */
const REMEMBERED_TALLIES = 100_000;
const MAX_JOURNAL_BYTES = 128 * 1024 * 1024;
/** Freed at a time, so that the search for the largest journal is rare. */
const JOURNAL_SLACK_BYTES = 1024 * 1024;

/** The workspaces, and what they share: `*` rules, the config that new ones start with, and the journals' memory. */
export class Workspaces {
  defaults: WorkspaceConfig;
  sharedRules: readonly RuleEntry[] = [];
  readonly portRules = new PortRules();
  readonly #atStartUp: WorkspaceConfig;
  readonly #byName = new Map<string, Workspace>();
  readonly #tallies = new RecentMap<Tally>(REMEMBERED_TALLIES);
  #ruleCount = 0;
  #rulesInAll = 0;
  #journalBytes = 0;

  constructor(
    config: WorkspaceConfig,
    private readonly hasClient: boolean,
    private readonly wireBytes = 0,
  ) {
    this.#atStartUp = config;
    this.defaults = { ...config };
    this.obtain(DEFAULT_WORKSPACE);
  }

  obtain(name: string): Workspace {
    let workspace = this.#byName.get(name);
    if (workspace) return workspace;
    if (this.#byName.size >= MAX_WORKSPACES) {
      const message = `the simulator has ${MAX_WORKSPACES} workspaces, its limit. Reset those that are done with.`;
      throw new InputError(message, { code: 'simulator_limit' });
    }
    this.#makeRoomForRules(this.sharedRules.length);
    workspace = new Workspace(name, { ...this.defaults }, new Journal(this.wireBytes));
    workspace.scheduler.add(this.sharedRules);
    this.#byName.set(name, workspace);
    return workspace;
  }

  select(selector: string): Workspace[] {
    return selector === ALL ? [...this.#byName.values()] : [this.obtain(selector)];
  }

  /** Arms all of the rules, or none. With `isCountedOnce`, all workspaces draw on the same uses. */
  arm(selector: string, rules: readonly Rule[], { isCountedOnce = false } = {}): RuleEntry[] {
    const misplaced = this.hasClient ? undefined : rules.find(({ fault }) => faultNamed(fault).needsClient);
    if (misplaced) {
      throw new InputError(
        `${misplaced.fault} works only in a scenario for check or fuzz, which run the client. Here, arm hold to stop an attempt, and kill the client yourself.`,
      );
    }
    const workspaces = this.select(selector);
    const counts = workspaces.map(({ scheduler }) => scheduler.rules.length);
    const most = Math.max(selector === ALL ? this.sharedRules.length : 0, ...counts) + this.portRules.rules.length;
    if (most + rules.length > MAX_RULES) {
      const message = `a workspace takes ${MAX_RULES} rules at most, spent ones included. Disarm some, or use "times".`;
      throw new InputError(message, { code: 'simulator_limit' });
    }
    this.#makeRoomForRules(rules.filter((rule) => pointOf(rule) !== 'connection').length * workspaces.length);
    const entries = rules.map((rule) => ruleEntry(`rule_${++this.#ruleCount}`, selector, rule, this.#tallies));
    if (isCountedOnce) for (const entry of entries) entry.sharedTally = { skipped: 0, claimed: 0 };
    const forAttempts = entries.filter(({ point }) => point !== 'connection');
    if (selector === ALL) this.sharedRules = [...this.sharedRules, ...forAttempts];
    for (const { scheduler } of workspaces) scheduler.add(forAttempts);
    for (const entry of entries) if (entry.point === 'connection') this.portRules.add(entry);
    return entries;
  }

  disarm(selector: string, isChosen: (entry: RuleEntry) => boolean): void {
    this.portRules.remove((entry) => isListedIn(selector, entry) && isChosen(entry));
    // A rule that all workspaces have used up would otherwise look new where it has not fired.
    this.sharedRules = this.sharedRules.filter((entry) => !isChosen(entry) || (selector !== ALL && !isUsedUp(entry)));
    for (const { scheduler } of this.select(selector)) {
      this.#rulesInAll -= scheduler.rules.length;
      scheduler.remove(isChosen);
      this.#rulesInAll += scheduler.rules.length;
    }
  }

  #makeRoomForRules(count: number): void {
    if (this.#rulesInAll + count > MAX_RULES_IN_ALL) {
      const message = `the simulator takes ${MAX_RULES_IN_ALL} rules in all, and a * rule counts once for each workspace. Disarm some, or reset the workspaces that are done with.`;
      throw new InputError(message, { code: 'simulator_limit' });
    }
    this.#rulesInAll += count;
  }

  record({ journal, config }: Workspace, attempt: Attempt): void {
    const bytesBefore = journal.bytes;
    journal.add(attempt);
    journal.trim(config.settings.journalLimit);
    this.#journalBytes += journal.bytes - bytesBefore;
    if (this.#journalBytes > MAX_JOURNAL_BYTES) this.#shrinkJournals();
  }

  /** Trims the largest journal first, so that a busy workspace does not evict the others' attempts. */
  #shrinkJournals(): void {
    const journals = this.select(ALL).map(({ journal }) => journal);
    // Summed afresh, since a reset or a lower journalLimit frees bytes too.
    this.#journalBytes = journals.reduce((sum, { bytes }) => sum + bytes, 0);
    for (const journal of journals.sort((one, other) => other.bytes - one.bytes)) {
      const excess = this.#journalBytes - (MAX_JOURNAL_BYTES - JOURNAL_SLACK_BYTES);
      if (excess <= 0) break;
      this.#journalBytes -= journal.bytes;
      journal.trim(journal.size, journal.bytes - excess);
      this.#journalBytes += journal.bytes;
    }
  }

  /** Cuts the attempts in flight and forgets the workspace. It starts afresh when next used. */
  forget(selector: string): void {
    const forgotten = selector === ALL ? this.select(ALL) : [this.#byName.get(selector) ?? []].flat();
    for (const workspace of forgotten) {
      workspace.cutAttempts();
      this.#rulesInAll -= workspace.scheduler.rules.length;
      this.#byName.delete(workspace.name);
    }
    this.portRules.remove(({ workspace }) => workspace !== ALL && (selector === ALL || workspace === selector));
    // Remove spent shared rules: the workspace that counted their firings may be gone.
    if (this.sharedRules.some(isUsedUp)) this.disarm(ALL, isUsedUp);
    if (selector === ALL) this.defaults = { ...this.#atStartUp };
    this.obtain(DEFAULT_WORKSPACE);
  }
}

export function isListedIn(selector: string, { workspace }: RuleEntry): boolean {
  return selector === ALL || workspace === ALL || workspace === selector;
}

function isUsedUp({ sharedTally, rule }: RuleEntry): boolean {
  return sharedTally !== undefined && sharedTally.claimed === rule.times;
}
