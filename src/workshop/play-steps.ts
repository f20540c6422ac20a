import { setImmediate } from 'node:timers/promises';
import { parseDuration } from '../base/time/duration.ts';
import { sleep } from '../base/time/real-time.ts';
import { neverFiredWarnings } from '../judge/findings/unfired-rules.ts';
import { Controls } from '../server/control/controls.ts';
import type { MerchantCall } from '../server/http/merchant-call.ts';
import { startServer } from '../server/http/start-server.ts';
import type { RuleStatus } from '../simulator/faults/rule.ts';
import type { LoadedScenario } from '../simulator/scenario/load-scenario.ts';
import type { Step } from '../simulator/scenario/step-schema.ts';
import { ALL } from '../simulator/workspaces.ts';
import { findMisses, type Miss, type Observation } from './expectation.ts';
import { CallPlayer, type SentCall } from './play-calls.ts';

export interface PlayedStep extends Observation {
  step: Step;
  sent: SentCall | null;
  /** Each with the `file:line` of what was expected. */
  misses: (Miss & { place: string })[];
}

/** Whoever watches a scenario being played. The player waits for it, which is how a lesson pauses. */
export interface StepReporter {
  start(seed: number): void;
  before(step: Step, call: MerchantCall | null): void | Promise<void>;
  after(played: PlayedStep): void | Promise<void>;
  /** At the end, for each rule that never fired. */
  warn?(warning: string): void;
}

/** Plays a scenario's steps against a simulator of its own. Resolves with whether every expectation held. */
export async function playSteps(
  scenario: LoadedScenario,
  reporter: StepReporter,
  seed = scenario.seed,
): Promise<boolean> {
  const { settings, faults, merchants } = scenario;
  const server = await startServer({ seed, settings, faults, merchants });
  const controls = new Controls(server.simulation, ALL);
  const client = new CallPlayer(server);
  const background = new Map<string | undefined, SentCall>();
  const disarmed: RuleStatus[] = [];
  let hasPassed = true;
  try {
    reporter.start(controls.seed());
    for (const [index, step] of (scenario.steps ?? []).entries()) {
      const call = client.callOf(step);
      await reporter.before(step, call);
      if (step.disarm) disarmed.push(...controls.rules());
      await act(step, controls);
      await server.settled();
      const sent = call ? await client.send(call) : (background.get(step.await) ?? null);
      if (sent && step.background !== undefined) background.set(step.background, sent);

      const previousBody = client.lastBody;
      const result = sent && step.background === undefined ? await client.receive(sent) : null;
      const observation = { result, previousBody, totalUnits: controls.units() };
      const misses = findMisses(step.expect ?? {}, observation).map((miss) => ({
        ...miss,
        place: scenario.locate(['steps', index, 'expect', ...miss.path]),
      }));
      hasPassed &&= misses.length === 0;
      await reporter.after({ ...observation, step, sent, misses });
    }
    const warnings = neverFiredWarnings([...disarmed, ...controls.rules()], controls.journal().attempts);
    for (const warning of warnings) reporter.warn?.(warning);
    return hasPassed;
  } finally {
    await server.close();
  }
}

async function act(step: Step, controls: Controls): Promise<void> {
  if (step.advance) controls.advanceClock(parseDuration(step.advance));
  if (step.wait) await sleep(parseDuration(step.wait));
  if (step.inject) controls.arm(step.inject);
  if (step.release) controls.release();
  if (step.disarm) controls.disarmAll();
  // Whatever was released runs on to its end, or to its next wait, before the bill is read.
  await setImmediate();
}
