import { credentialFor, DEFAULT_WORKSPACE } from '../contract/credential.ts';
import { workspaceSchema } from '../control/endpoint.ts';
import type { RuleStatus } from '../faults/rule.ts';
import { InputError } from '../input/input-error.ts';
import { validate } from '../input/schema.ts';
import { scenarioFrom } from '../scenario/load-scenario.ts';
import { ALL } from '../simulator/workspaces.ts';
import { explainReport } from './explain-report.ts';
import type { RuleHandle, Simulator } from './simulator.ts';
import type { Transport } from './transport.ts';

const EVERYTHING = { limit: Number.MAX_SAFE_INTEGER };

/** The one implementation of `Simulator`. Embedded and connected ones differ only in their transport. */
export function createHandle(
  url: string,
  workspace: string,
  transport: Transport,
  stop?: () => Promise<void>,
): Simulator {
  validate(workspaceSchema, workspace);
  const call: Transport = (name, input) => transport(name, { ...input, query: { ...input.query, workspace } });
  const close = async (): Promise<void> => stop?.();

  const simulator: Simulator = {
    url,
    apiKey: credentialFor({ workspace: workspace === ALL ? DEFAULT_WORKSPACE : workspace, environment: 'test' }),
    inject: async (fault, options) => ruleHandle(call, await call('inject', { body: { ...options, fault } })),
    async scenario(scenario) {
      // Files are read here, since the simulator may be on another machine.
      const readsFile = typeof scenario === 'string' || typeof scenario?.merchants === 'string';
      if (!readsFile) return void (await call('armScenario', { body: scenario }));
      const { faults = [], seed, settings, merchants } = scenarioFrom(scenario);
      await call('armScenario', { body: { faults, seed, settings, merchants: merchants?.entries } });
    },
    faults: async () => (await call('faults', { query: EVERYTHING })).faults,
    disarm: async () => void (await call('disarmAll', {})),
    settings: (changes) => (changes ? call('changeSettings', { body: changes }) : call('settings', {})),
    advanceClock: (advance) => call('advanceClock', { body: { advance } }),
    attempts: async (filter) => (await simulator.journal(filter)).attempts,
    journal: (filter) => call('attempts', { query: { ...EVERYTHING, ...filter } }),
    waitForAttempts: async (count, options) =>
      (await call('attempts', { query: { ...EVERYTHING, ...options, count } })).attempts,
    ledger: (filter) => call('ledger', { query: { ...filter } }),
    keys: async (page) => (await call('keys', { query: { ...EVERYTHING, ...page } })).keys,
    transactions: async (page) => (await call('transactions', { query: { ...EVERYTHING, ...page } })).transactions,
    report: (options) => call('report', { query: { ...options } }),
    async verify(options) {
      const report = await simulator.report(options);
      if (report.verdict !== 'pass') throw new Error(await explainReport(simulator, report, options));
    },
    reset: async () => void (await call('reset', {})),
    workspace: (name) => createHandle(url, name, transport),
    close,
    // Jest's sandbox on Node 20 lacks the symbol, and compilers fall back on this one.
    [(Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose')) as typeof Symbol.asyncDispose]: close,
  } as Simulator;
  return simulator;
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
