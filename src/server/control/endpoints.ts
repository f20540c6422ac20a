import * as z from 'zod';
import { InputError } from '../../base/input/input-error.ts';
import {
  asIssue,
  fields,
  isMapping,
  oneOf,
  text,
  trueOrFalse,
  validate,
  wholeNumber,
} from '../../base/input/schema.ts';
import { parseDuration } from '../../base/time/duration.ts';
import { MISTAKE_NAMES } from '../../judge/mistakes.ts';
import { Merchants } from '../../noryo/engine/merchants.ts';
import { pageOf } from '../../noryo/store/records.ts';
import { ruleOrTextSchema } from '../../simulator/faults/parse-rule.ts';
import { durationSchema, matchFields } from '../../simulator/faults/rule-schema.ts';
import { loadBundledScenario, toArm } from '../../simulator/scenario/load-scenario.ts';
import { scenarioSchema } from '../../simulator/scenario/scenario-schema.ts';
import { settingsSchema } from '../../simulator/scenario/settings-schema.ts';
import { endpoint } from './endpoint.ts';
import { explainReport } from './explain-report.ts';
import { historyAsScenario } from './history/as-scenario.ts';

const DEFAULT_WAIT = '5s';
/** Outlasts a slow fault's default delay, and ends before a test runner's default timeout. */
const DEFAULT_REPORT_WAIT = '4s';
const DEFAULT_PARKED_WAIT = '500ms';

const pageFields = {
  limit: wholeNumber(0).optional().describe('How many to list. Default 10000.'),
  offset: wholeNumber(0).optional().describe('How many to pass over first.'),
};

/** A query string gives a list as `a,b`, or by repeating its name. */
const mistakeNames = z.preprocess(
  (value) =>
    [value].flat().flatMap((item) => (typeof item === 'string' ? item.split(',').filter((name) => name.trim()) : item)),
  z.array(oneOf('mistake', MISTAKE_NAMES)),
);

/** `{name}` alone stands for the bundled scenario of that name. */
const scenarioOrName = z.preprocess((value, context) => {
  if (!isMapping(value) || Object.keys(value).join().toLowerCase() !== 'name') return value;
  return asIssue(context, () => {
    const { faults = [], seed, settings } = toArm(loadBundledScenario(validate(fields({ name: text() }), value).name));
    return { faults, seed, settings };
  });
}, scenarioSchema);

/** The control API and the library, as one table. */
export const ENDPOINTS = {
  inject: endpoint({
    route: 'POST /faults',
    status: 201,
    summary: 'Arm a rule. Answers with the rule and its id.',
    body: ruleOrTextSchema,
    run: (controls, { body }) => controls.arm(body),
  }),
  faults: endpoint({
    route: 'GET /faults',
    summary: 'List the rules, each with how often it has fired.',
    query: pageFields,
    run(controls, { query }) {
      const rules = controls.rules();
      return { faults: pageOf(rules, query), total: rules.length };
    },
  }),
  disarmAll: endpoint({
    route: 'DELETE /faults',
    summary: 'Disarm every rule, and release what they hold. Answers with the rules as they last stood.',
    run: (controls) => ({ faults: controls.disarmAll() }),
  }),
  disarm: endpoint({
    route: 'DELETE /faults/{id}',
    summary: 'Disarm one rule, and release what it holds. Answers with the rule as it last stood.',
    run: (controls, { id }) => controls.disarm(id),
  }),
  release: endpoint({
    route: 'POST /faults/{id}/release',
    summary: 'Release the attempts that this hold is holding. Answers with how many.',
    run: (controls, { id }) => ({ released: controls.release(id) }),
  }),
  armScenario: endpoint({
    route: 'POST /scenario',
    status: 201,
    summary:
      'Arm an inline scenario, or the bundled one that {name} alone names, with its seed, settings and merchants.',
    body: scenarioOrName,
    run(controls, { body }) {
      const { merchants, ...scenario } = toArm(body);
      if (typeof merchants === 'string')
        throw new InputError('merchants: the control API reads no files. Give the list itself.');
      const faults = controls.armScenario({ ...scenario, merchants: merchants && new Merchants(merchants) });
      return { faults, seed: controls.seed(), settings: controls.settings() };
    },
  }),
  history: endpoint({
    route: 'GET /scenario',
    summary: 'Give what has happened as a scenario: the faults that struck, and the calls as steps.',
    run: (controls) => historyAsScenario(controls),
  }),

  settings: endpoint({
    route: 'GET /settings',
    summary: 'Read the settings.',
    run: (controls) => controls.settings(),
  }),
  changeSettings: endpoint({
    route: 'PATCH /settings',
    summary: 'Change some settings. Answers with all of them.',
    body: settingsSchema,
    run: (controls, { body }) => controls.changeSettings(body),
  }),
  seed: endpoint({
    route: 'GET /seed',
    summary: 'Read the seed, which decides every chance.',
    run: (controls) => ({ seed: controls.seed() }),
  }),
  clock: endpoint({ route: 'GET /clock', summary: 'Read the clock.', run: (controls) => controls.clock() }),
  advanceClock: endpoint({
    route: 'POST /clock',
    summary: 'Advance the clock. Answers with its new time.',
    body: fields({ advance: durationSchema }),
    run: (controls, { body }) => controls.advanceClock(parseDuration(body.advance)),
  }),
  attempts: endpoint({
    route: 'GET /attempts',
    summary: 'List the attempts in order of arrival, with what the client saw and what Noryo did.',
    query: {
      ...pageFields,
      ...matchFields,
      requestId: text().optional().describe('Find the one attempt with this Noryo-Request-Id.'),
      after: wholeNumber(0).optional().describe('List only those with a higher sequence.'),
      count: wholeNumber(0).optional().describe('Answer once this many are in any state but running, else 408.'),
      wait: durationSchema.optional().describe(`How long to wait for count. Default ${DEFAULT_WAIT}.`),
    },
    async run(controls, { query: { requestId, after = 0, count, wait, limit, offset, ...match } }) {
      if (count === undefined && wait !== undefined)
        throw new InputError('wait: needs a count of attempts to wait for.');
      if (count !== undefined) await controls.waitForAttempts(count, parseDuration(wait ?? DEFAULT_WAIT), match);
      const { attempts, dropped, strays } = controls.journal(match);
      const found = attempts.filter((one) => one.sequence > after && (requestId ?? one.requestId) === one.requestId);
      return { attempts: pageOf(found, { limit, offset }), total: found.length, dropped, strays };
    },
  }),
  ledger: endpoint({
    route: 'GET /ledger',
    summary: 'Read the bill, and list its charges.',
    query: { ...pageFields, ...matchFields },
    run: (controls, { query }) => controls.ledger(query, query),
  }),
  keys: endpoint({
    route: 'GET /keys',
    summary: 'List the memorised keys.',
    query: pageFields,
    run: (controls, { query }) => controls.keys(query),
  }),
  transactions: endpoint({
    route: 'GET /transactions',
    summary: 'List the recorded transactions.',
    query: pageFields,
    run: (controls, { query }) => controls.transactions(query),
  }),
  report: endpoint({
    route: 'GET /report',
    summary: 'Judge the client, taking its run as over. Answers with the verdict and the findings.',
    query: {
      ...matchFields,
      strict: trueOrFalse().optional().describe('Fail on warnings too.'),
      allow: mistakeNames.optional().describe('Mistakes to waive.'),
      format: oneOf('format', ['json', 'text']).optional().describe("text is for a test's failure message."),
      wait: durationSchema
        .optional()
        .describe(`How long to wait for attempts still running. Default ${DEFAULT_REPORT_WAIT}.`),
    },
    async run(controls, { query: { strict, allow, wait, format, ...match } }) {
      await controls.waitForQuiet(
        parseDuration(wait ?? DEFAULT_REPORT_WAIT),
        parseDuration(wait ?? DEFAULT_PARKED_WAIT),
        match,
      );
      const report = controls.report({ strict, allow, match });
      return format === 'text' ? explainReport(report, controls.journal(match).attempts, controls.seed()) : report;
    },
  }),
  reset: endpoint({
    route: 'POST /reset',
    summary: "Clear the workspace's data, clock, settings, journal and own rules, and cut its attempts in flight.",
    run(controls) {
      controls.reset();
      return { reset: controls.workspace };
    },
  }),
};

export type EndpointName = keyof typeof ENDPOINTS;
export type ResultOf<Name extends EndpointName> = Awaited<ReturnType<(typeof ENDPOINTS)[Name]['perform']>>;
