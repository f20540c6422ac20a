import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { InputError } from '../base/input/input-error.ts';
import { printable } from '../base/input/printable.ts';
import { fields, text, trueOrFalse, validate, wholeNumber } from '../base/input/schema.ts';
import { parseDuration, SECOND_MS } from '../base/time/duration.ts';
import type { CheckResult } from '../check/check.ts';
import { check } from '../check/check.ts';
import { happyPath } from '../check/trials/happy-path.ts';
import type { Selection } from '../check/trials/select.ts';
import { selectTrials, sourceOf } from '../check/trials/select.ts';
import { readWaivers } from '../check/waivers.ts';
import type { CheckJson } from '../judge/findings/check-report.ts';
import { checkJson } from '../report/check-json.ts';
import { SILENCE } from '../report/check-progress.ts';
import { checkText } from '../report/check-text.ts';
import { recordOfCheck } from '../report/run.ts';
import { reportFor } from '../report/run-report.ts';
import { nameWidthFor, trialHeadings, trialRow } from '../report/trial-table.ts';
import { durationSchema } from '../simulator/faults/rule-schema.ts';
import { loadMerchants } from '../simulator/scenario/load-merchants.ts';
import type { CheckClientOptions, ClientFunction } from './check-options.ts';
import { FunctionRunner } from './function-program.ts';
import { inFunctionWords, outcomeInFunctionWords } from './function-words.ts';
import { START_FIELDS, wireFor } from './start-simulator.ts';

const FUNCTION_SUITES = ['basic', 'network'];
const DEFAULT_JOBS = 16;
const MAX_ATTEMPTS = 15;

const names = z.preprocess((value) => [value ?? []].flat(), z.array(text()));
const aFunction = z.custom<ClientFunction>((value) => typeof value === 'function', 'must be a function.');
const { seed, settings, merchants, wire, host, port, https } = START_FIELDS;
const optionsSchema = fields({
  ...{ seed, settings, merchants, wire, host, port, https },
  suite: names.optional(),
  scenario: names.optional(),
  skip: names.optional(),
  allow: names.optional(),
  strict: trueOrFalse().optional(),
  jobs: wholeNumber(1, 64).optional(),
  timeLimit: durationSchema.default('45s'),
  results: aFunction.optional(),
  before: aFunction.optional(),
} satisfies Record<keyof CheckClientOptions, z.ZodType>);

/** `check`, for a function in this process. Bad options are refused at once. */
export class FunctionCheck {
  readonly trialNames: string[];
  readonly #options: z.output<typeof optionsSchema>;
  readonly #selection: Selection;
  readonly #waivers: ReturnType<typeof readWaivers>;

  constructor(
    private readonly client: ClientFunction,
    options: CheckClientOptions,
  ) {
    if (typeof client !== 'function')
      throw new InputError('the client must be a function, such as ({ url, apiKey }) => enrich(url, apiKey).');
    this.#options = validate(optionsSchema, options);
    const { suite = [], scenario = [], skip = [], allow } = this.#options;
    const suites = suite.length + scenario.length > 0 ? suite : FUNCTION_SUITES;
    this.#selection = withOptionNames(() => selectTrials(suites, scenario, skip));
    this.#waivers = withOptionNames(() => readWaivers(allow, scenario));
    const unfit = this.#selection.trials.find(({ needsResults }) => needsResults);
    if (unfit)
      throw new InputError(`${printable(unfit.name)} needs a process to kill or copy. Run it with noryo-sim check.`);
    this.trialNames = [happyPath, ...this.#selection.trials].map(({ name }) => name);
  }

  /** @param names The trials to run, besides `happy-path`. */
  async run(signal = new AbortController().signal, names = this.trialNames): Promise<CheckResult> {
    const { allow: _typed, before, results, jobs, timeLimit, ...given } = this.#options;
    const https = given.https
      ? await (await import('../server/http/tls/make-credentials.ts')).makeCredentials(given.host)
      : undefined;
    const options = {
      ...{
        ...given,
        ...this.#waivers,
        merchants: loadMerchants(given.merchants),
        wire: wireFor(given.wire),
        https,
      },
      jobs: given.port ? 1 : (jobs ?? (before || results ? 1 : DEFAULT_JOBS)),
      timeLimitMs: parseDuration(timeLimit),
      ...{ services: [], idleMs: 2 * SECOND_MS, reruns: 0, maxAttempts: MAX_ATTEMPTS, signal },
    };
    const runner = new FunctionRunner(https?.ca);
    const programs = {
      command: runner.program(this.client),
      before: before && runner.program(before),
      results: results && runner.program(results, (rows) => JSON.stringify([...(rows as Iterable<object>)])),
    };
    const trials = this.#selection.trials.filter(({ name }) => names.includes(name));
    const outcome = await check({ ...this.#selection, trials }, { ...options, ...programs }, SILENCE).finally(() =>
      runner.close(),
    );
    if (outcome.error) throw new InputError(inFunctionWords(outcome.error.message));
    return outcomeInFunctionWords(outcome);
  }
}

/** As `check` prints it. */
export function outcomeText(outcome: CheckResult, summary?: string): string {
  const record = recordOfCheck(outcome, summary ? { summary } : {}, ({ trial }) => ({
    flags: `{ scenario: ${JSON.stringify(sourceOf(trial))} }`,
    hint: 'Add that to your options.',
  }));
  const width = nameWidthFor(outcome.results.map(({ trial }) => trial.name));
  const table = summary
    ? []
    : ['', trialHeadings(width), ...outcome.results.flatMap((result) => trialRow(result, width))];
  const heading = `noryo-sim's verdict is ${outcome.verdict}.`;
  return stripVTControlCharacters([heading, ...table, checkText(reportFor('terminal', record))].join('\n'));
}

export function outcomeJson(outcome: CheckResult): CheckJson {
  return checkJson(reportFor('anyone', recordOfCheck(outcome)));
}

function withOptionNames<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(inFunctionWords(error.message)) : error;
  }
}
