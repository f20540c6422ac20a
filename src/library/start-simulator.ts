import * as z from 'zod';
import { fields, text, trueOrFalse, validate, wholeNumber } from '../base/input/schema.ts';
import { DEFAULT_WORKSPACE } from '../noryo/contract/credential.ts';
import type { Settings } from '../noryo/contract/settings.ts';
import type { MerchantEntry } from '../noryo/engine/merchants.ts';
import type { Wire } from '../noryo/wire/wire.ts';
import { startServer } from '../server/http/start-server.ts';
import type { FaultName } from '../simulator/faults/list.ts';
import type { RuleInput } from '../simulator/faults/rule.ts';
import { loadMerchants } from '../simulator/scenario/load-merchants.ts';
import { scenarioFrom } from '../simulator/scenario/load-scenario.ts';
import { inlineWire, loadWire, type WireInput } from '../simulator/scenario/load-wire.ts';
import { merchantsOrFileSchema } from '../simulator/scenario/merchant-schema.ts';
import { rulesSchema } from '../simulator/scenario/scenario-schema.ts';
import { seedSchema, settingsSchema } from '../simulator/scenario/settings-schema.ts';
import { withScenario } from '../simulator/with-scenario.ts';
import { ALL } from '../simulator/workspaces.ts';
import { createHandle } from './create-handle.ts';
import { timeOwnCalls } from './own-calls.ts';
import { Seeds } from './seeds.ts';
import type { ScenarioInput, ScenarioName, Simulator } from './simulator.ts';
import { readTestClock } from './test-clock.ts';
import { directTransport } from './transport.ts';

export interface StartOptions {
  /** Decides every chance, so that a run can be repeated. Random by default. */
  seed?: number;
  /** A bundled scenario's name, a file, or the scenario itself. The other options win over its own. */
  scenario?: ScenarioName | (string & {}) | ScenarioInput;
  /** Rules for every workspace, after the scenario's. They outlast `reset()`. */
  faults?: (FaultName | RuleInput)[];
  /** What every workspace starts with. */
  settings?: Partial<Settings>;
  /** Your own merchants, or the name of a YAML, JSON or CSV file of them. The first that matches answers. */
  merchants?: string | MerchantEntry[];
  /** The real API's shape, where you know it, or the name of a file that has it. `noryo-sim wire` prints ours. */
  wire?: string | WireInput;
  /** A SQLite file that keeps keys, transactions, charges and clocks. In memory by default. */
  db?: string;
  /** A free one by default. */
  port?: number;
  /** Default `127.0.0.1`. Beyond loopback, the control API needs `controlToken`. */
  host?: string;
  /** Default: `NORYO_SIM_CONTROL_TOKEN`. */
  controlToken?: string;
  /** Opens the Merchant routes to browsers. */
  cors?: boolean;
  /** Makes `url` an `https://` one. Have your client trust `ca`. */
  https?: boolean;
  /** A second port for the control API, which no fault reaches. 0 picks a free one; see `controlUrl`. */
  controlPort?: number;
}

export const START_FIELDS = {
  seed: seedSchema.optional(),
  scenario: z.unknown().optional(),
  faults: rulesSchema.optional(),
  settings: settingsSchema.optional(),
  merchants: merchantsOrFileSchema.optional(),
  wire: z.unknown().optional(),
  db: text().min(1, 'is empty. Name a file.').optional(),
  port: wholeNumber(0, 65_535).optional(),
  host: text().min(1, 'is empty. Give an address, such as 127.0.0.1.').optional(),
  controlToken: text().optional(),
  cors: trueOrFalse().optional(),
  https: trueOrFalse().optional(),
  controlPort: wholeNumber(0, 65_535).optional(),
} satisfies Record<keyof StartOptions, z.ZodType>;
const optionsSchema = fields(START_FIELDS);

/**
 * Starts a simulator in this process: on a free port, in memory and silent. It is cheap enough for each test to have its own.
 * @example
 * await using sim = await startSimulator({ seed: 7 });
 * await sim.inject('settled-500');
 * await myClient(sim.url, sim.apiKey).enrich(transaction);
 * expect((await sim.ledger()).units).toBe(1);
 */
export async function startSimulator(options: StartOptions = {}): Promise<Simulator> {
  const { scenario = { faults: [] }, merchants, wire, ...given } = validate(optionsSchema, options);
  const server = await startServer(
    withScenario(scenarioFrom(scenario), {
      ...given,
      merchants: loadMerchants(merchants),
      wire: wireFor(wire),
      timeMs: () => readTestClock().timeMs,
    }),
  );
  server.simulation.events.on('fileLost', (message) => process.emitWarning(`noryo-sim: ${message}`));
  const transport = directTransport(server.simulation);
  const seeds = new Seeds(transport);
  await seeds.refresh(ALL);
  const { url, ca, controlUrl } = server;
  const stopTiming = timeOwnCalls(server.simulation);
  return createHandle({ url, ca, controlUrl }, DEFAULT_WORKSPACE, transport, seeds, () => {
    stopTiming();
    return server.close();
  });
}

export function wireFor(given: unknown): Wire | undefined {
  if (given === undefined) return undefined;
  return typeof given === 'string' ? loadWire(given) : inlineWire(given);
}
