import { once } from 'node:events';
import { expect } from 'vitest';
import { check } from '../../src/check/check.ts';
import { fuzz } from '../../src/check/fuzz/fuzz.ts';
import { scenarioTrial } from '../../src/check/trials/scenario.ts';
import { selectTrials } from '../../src/check/trials/select.ts';
import { checkJson } from '../../src/report/check-json.ts';
import { SILENCE } from '../../src/report/check-progress.ts';
import { recordOfCheck } from '../../src/report/run.ts';
import { reportFor } from '../../src/report/run-report.ts';
import { parseRule } from '../../src/simulator/faults/parse-rule.ts';
import * as clientModule from './programs/client.mjs';
import { ioFor, traitsOf } from './programs/io.mjs';
import * as workerModule from './programs/worker.mjs';
import { rerunsFor } from './workers.ts';

/** A `Program` that runs in this process, which costs a fraction of a launch. Any signal ends it at once. */
export function inProcess(main) {
  return {
    start({ env, onOutput }) {
      const life = new AbortController();
      const log = (line, stream = 'stderr') => onOutput(Buffer.from(`${line}\n`), stream);
      const killed = once(life.signal, 'abort').then(() => (life.signal.reason === 'SIGKILL' ? 137 : 143));
      const kill = (signal) => life.abort(signal);
      const ended = Promise.resolve(ioFor(env, life.signal, log)).then(main);
      return { exited: Promise.race([killed, ended]).finally(() => life.abort()), kill };
    },
  };
}

export const helper = (traits) => program(workerModule, traits);

const program = (module, traits) => inProcess((io) => module.main(traitsOf(traits.split(' ')), io));

/** See programs/client.mjs for the traits. */
export const client = (traits = '') => ({ command: program(clientModule, traits) });

/** See programs/worker.mjs. It comes with its `--results` and, as a service, with what that needs. */
export function worker(traits = '', make = (words) => program(workerModule, words)) {
  const results = make('results');
  if (!/\b(polls|answers|accepts)\b/.test(traits)) return { command: make(traits), results };
  return {
    service: make(traits),
    results,
    ...(!traits.includes('polls') && { command: make('ask'), ready: make('ready') }),
  };
}

export const optionsFor = ({ service, ready, ...given }) => ({
  services: service ? [{ program: service, ready }] : [],
  jobs: 32,
  maxAttempts: 15,
  reruns: 0,
  idleMs: 800,
  storesNothing: !given.results,
  signal: new AbortController().signal,
  ...given,
});

/**
 * Runs `check`, and gives its JSON. `trials` names suites or trials, or is a list of rules for a trial named `own`.
 * `found` has each trial's errors, `warned` its warnings, and `notPassed` the other verdicts.
 */
export async function checked(trials, options) {
  const names = Array.isArray(trials) ? [] : trials.split(' ');
  const suites = names.filter((name) => ['basic', 'recovery', 'network', 'all'].includes(name));
  const selection = Array.isArray(trials)
    ? { trials: [scenarioTrial({ name: 'own', faults: trials.map(parseRule) }, 'own.yaml')], leftOut: new Set() }
    : selectTrials(
        suites,
        names.filter((name) => !suites.includes(name)),
        // Nothing tells which program in this process made a call.
        options.skip ?? ['killed-alone', 'paused-replica'],
      );
  return summarised(jsonOf(await check(selection, optionsFor(options), SILENCE)));
}

export const jsonOf = (outcome) => checkJson(reportFor('anyone, with output', recordOfCheck(outcome)));

export async function fuzzed(options, reporter = {}) {
  const outcome = await fuzz(optionsFor({ seed: 1, suites: [], out: 'found.yaml', ...options }), {
    ...SILENCE,
    ...reporter,
  });
  return { ...outcome, ...summarised(jsonOf(outcome)) };
}

export function summarised(report) {
  const byTrial = (pick) =>
    Object.fromEntries(report.trials.map((trial) => [trial.name, pick(trial)]).filter(([, { length }]) => length > 0));
  const mistakes = (wanted) =>
    byTrial(({ findings }) => [
      ...new Set(findings.filter(({ severity }) => severity === wanted).map(({ mistake }) => mistake)),
    ]);
  return {
    ...report,
    skipped: Object.keys(report.skipReasons),
    found: mistakes('error'),
    warned: mistakes('warning'),
    notPassed: byTrial(({ verdict, doubts, findings }) =>
      verdict === 'pass' ? [] : [verdict, ...doubts, ...findings.map(({ message }) => message)],
    ),
    last: report.trials.at(-1),
    finding: (name) => report.trials.at(-1).findings.find(({ mistake }) => mistake === name),
  };
}

export async function expectToPassRecovery(traits, form) {
  const report = await checked('recovery', { ...worker(`${traits} ${form}`), reruns: rerunsFor(traits), strict: true });
  expect(report.notPassed).toEqual({});
  expect(report.trials.length).toBeGreaterThanOrEqual(traits.includes('refresh') ? 14 : 12);
}
