import * as z from 'zod';
import type { Settings } from '../../contract/settings.ts';
import type { EndpointName, ResultOf } from '../../control/endpoints.ts';
import type { Clock, Ledger } from '../../control/views.ts';
import { FAULT_NAMES } from '../../faults/list.ts';
import type { Charge, StoredKey, StoredTransaction } from '../../store/records.ts';
import { attempt, environment, route, stray, textOrNull, time } from './journal-schemas.ts';
import { merchant } from './merchant-schemas.ts';
import { finding, report, ruleStatus } from './report-schemas.ts';
import { shapeOf } from './shape-of.ts';

const total = z.int().describe('How many there are, listed or not.');
const faults = z.array(ruleStatus);
const stored = { workspace: z.string(), environment, settledAt: time };
const expiring = { expiresAt: time, leftMs: z.number() };
const subject = { enrichmentId: z.string(), descriptor: z.string() };

const settings = shapeOf<Settings>()({
  economicFields: z.array(z.string()),
  engineBound: z.string(),
  keyWaitBound: z.string(),
  contentionBound: z.string(),
  settlementBound: z.string(),
  retryAfter: z.string(),
  journalLimit: z.int(),
});
const clock = shapeOf<Clock>()({ now: time, offsetMs: z.number() });
const charge = shapeOf<Charge>()({
  ...stored,
  ...subject,
  requestId: z.string(),
  route,
  key: textOrNull,
  transactionId: textOrNull,
  units: z.int(),
});
const storedKey = shapeOf<StoredKey>()({ ...stored, ...expiring, key: z.string(), response: z.string() });
const storedTransaction = shapeOf<StoredTransaction>()({
  ...stored,
  ...expiring,
  ...subject,
  transactionId: z.string(),
  revision: z.int(),
  status: z.enum(['resolved', 'partial', 'not_found']),
  merchant: merchant.nullable(),
});

/** The schemas that get a name of their own in a generated client. */
export const NAMED_RESULTS = {
  Attempt: attempt,
  Stray: stray,
  RuleStatus: ruleStatus,
  Report: report,
  Finding: finding,
  Settings: settings,
  Clock: clock,
  Charge: charge,
  StoredKey: storedKey,
  StoredTransaction: storedTransaction,
};

type JsonResults = { [Name in EndpointName]: Exclude<ResultOf<Name>, string> };

/** What each endpoint answers in JSON. */
export const RESULTS: { [Name in EndpointName]: z.ZodType<JsonResults[Name]> } = {
  inject: ruleStatus,
  faults: shapeOf<JsonResults['faults']>()({ faults, total }),
  disarmAll: shapeOf<JsonResults['disarmAll']>()({ faults }),
  disarm: ruleStatus,
  release: shapeOf<JsonResults['release']>()({ released: z.int() }),
  armScenario: shapeOf<JsonResults['armScenario']>()({ faults, seed: z.int(), settings }),
  history: z.object({
    description: z.string(),
    seed: z.int(),
    settings: z.looseObject({}).optional(),
    faults: z.array(z.looseObject({ fault: z.enum(FAULT_NAMES) })),
    steps: z.array(z.looseObject({})).optional(),
  }),
  settings,
  changeSettings: settings,
  seed: shapeOf<JsonResults['seed']>()({ seed: z.int() }),
  clock,
  advanceClock: clock,
  attempts: shapeOf<JsonResults['attempts']>()({
    attempts: z.array(attempt),
    total,
    dropped: z.int().describe('How many of the oldest the journal no longer has.'),
    strays: z.array(stray),
  }),
  ledger: shapeOf<Ledger>()({ units: z.int().describe('The bill.'), charges: z.array(charge), total }),
  keys: shapeOf<JsonResults['keys']>()({ keys: z.array(storedKey), total }),
  transactions: shapeOf<JsonResults['transactions']>()({ transactions: z.array(storedTransaction), total }),
  report,
  reset: shapeOf<JsonResults['reset']>()({ reset: z.string() }),
};
