import { InputError } from '../base/input/input-error.ts';
import { validate } from '../base/input/schema.ts';
import type { Report } from '../judge/findings/journal-report.ts';
import { credentialFor, DEFAULT_WORKSPACE } from '../noryo/contract/credential.ts';
import { workspaceSchema } from '../server/control/endpoint.ts';
import type { RuleStatus } from '../simulator/faults/rule.ts';
import { scenarioFrom } from '../simulator/scenario/load-scenario.ts';
import { ALL } from '../simulator/workspaces.ts';
import { explain } from './explain.ts';
import type { Seeds } from './seeds.ts';
import type { RuleHandle, ScenarioInput, Simulator } from './simulator.ts';
import type { Transport } from './transport.ts';

const EVERYTHING = { limit: Number.MAX_SAFE_INTEGER };

/** The one implementation of `Simulator`. Embedded and connected ones differ only in their transport. */
export function createHandle(
  address: Pick<Simulator, 'url' | 'ca' | 'controlUrl'>,
  workspace: string,
  transport: Transport,
  seeds: Seeds,
  stop?: () => Promise<void>,
): Simulator {
  validate(workspaceSchema, workspace);
  const call: Transport = (name, input) => transport(name, { ...input, query: { ...input.query, workspace } });
  const close = async (): Promise<void> => stop?.();

  const simulator: Simulator = {
    ...address,
    apiKey: credentialFor({ workspace: workspace === ALL ? DEFAULT_WORKSPACE : workspace, environment: 'test' }),
    get seed() {
      return seeds.of(workspace);
    },
    inject: async (fault, options) => ruleHandle(call, await call('inject', { body: { ...options, fault } })),
    async scenario(scenario) {
      await call('armScenario', { body: withFilesRead(scenario) });
      await seeds.changed(workspace);
    },
    faults: async () => (await call('faults', { query: EVERYTHING })).faults,
    disarm: async (id) => void (await (id === undefined ? call('disarmAll', {}) : call('disarm', { id }))),
    async release() {
      const holds = (await simulator.faults()).filter(({ parked }) => parked > 0);
      const counts = await Promise.all(holds.map(({ id }) => call('release', { id })));
      return counts.reduce((sum, { released }) => sum + released, 0);
    },
    history: () => call('history', {}),
    settings: (changes) => (changes ? call('changeSettings', { body: changes }) : call('settings', {})),
    advanceClock: (advance) => call('advanceClock', { body: { advance } }),
    attempts: async (filter) => (await simulator.journal(filter)).attempts,
    journal: (filter) => call('attempts', { query: { ...EVERYTHING, ...filter } }),
    waitForAttempts: async (count, options) =>
      (await call('attempts', { query: { ...EVERYTHING, ...options, count } })).attempts,
    ledger: (filter) => call('ledger', { query: { ...filter } }),
    keys: async (page) => (await call('keys', { query: { ...EVERYTHING, ...page } })).keys,
    transactions: async (page) => (await call('transactions', { query: { ...EVERYTHING, ...page } })).transactions,
    async report(options) {
      const report = (await call('report', { query: { ...options } })) as Report;
      // Another caller may have changed the seed, and a failure must show the one in force.
      await seeds.refresh(workspace);
      return report;
    },
    async verify(options) {
      const report = await simulator.report(options);
      if (report.verdict !== 'pass') throw new Error(await explain(simulator, report, options));
    },
    async reset() {
      await call('reset', {});
      await seeds.changed(workspace);
    },
    workspace: (name) => createHandle(address, name, transport, seeds),
    close,
    // Jest's sandbox on Node 20 lacks the symbol, and compilers fall back on this one.
    [(Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose')) as typeof Symbol.asyncDispose]: close,
  } as Simulator;
  return simulator;
}

/** Files are read here, since the simulator may be on another machine. */
function withFilesRead(scenario: string | ScenarioInput): object {
  if (typeof scenario !== 'string' && typeof scenario?.merchants !== 'string') return scenario;
  const { faults = [], seed, settings, merchants } = scenarioFrom(scenario);
  return { faults, seed, settings, merchants: merchants?.entries };
}

function ruleHandle(call: Transport, { id }: RuleStatus): RuleHandle {
  let whenRemoved: RuleStatus | undefined;
  return {
    id,
    async fired() {
      const rule = whenRemoved ?? (await call('faults', { query: EVERYTHING })).faults.find((armed) => armed.id === id);
      if (!rule) throw new InputError(`${id} is no longer armed. Ask before the workspace is disarmed or reset.`);
      return rule.fired;
    },
    release: async () => (whenRemoved ? 0 : (await call('release', { id })).released),
    async remove() {
      whenRemoved ??= await call('disarm', { id });
    },
  };
}
