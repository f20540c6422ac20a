import { Agent } from 'node:http';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { simulator } from '../../support/simulator.ts';
import { Comparison } from './comparison.ts';
import { operation } from './operations.ts';

const OPERATIONS = Number(process.env.MODEL_OPERATIONS ?? 3000);
const SEED = Number(process.env.MODEL_SEED ?? 1);
const NO_WAITING = { engineBound: '0ms', keyWaitBound: '0ms', contentionBound: '0ms', settlementBound: '0ms' };

test(`the simulator agrees with the model through ${OPERATIONS} random operations`, {
  timeout: OPERATIONS * 20 + 60_000,
}, async () => {
  const sim = await simulator({ seed: SEED, settings: NO_WAITING });
  const agent = new Agent({ keepAlive: true });
  onTestFinished(() => agent.destroy());
  const answers = new Set();
  let played = 0;
  let playedAtFailure = 0;

  const agrees = fc.asyncProperty(fc.array(operation, { maxLength: 100, size: 'max' }), async (operations) => {
    await sim.reset();
    const comparison = new Comparison(sim, agent);
    try {
      for (const next of operations) {
        played += 1;
        await comparison.play(next);
      }
      await comparison.audit();
    } catch (error) {
      playedAtFailure ||= played;
      throw new Error(`first differed after ${playedAtFailure} operations: ${error.message}`, { cause: error });
    }
    for (const { answer } of comparison.attempts) answers.add(answer.code ?? answer.did);
  });
  for (let batch = 0; played < OPERATIONS; batch += 1) {
    await fc.assert(agrees, { seed: SEED * 1_000_000 + batch, numRuns: 10 });
  }

  // Agreement means little unless the operations reach every answer.
  expect([...answers].sort()).toEqual(
    `busy deduplicated dropped engine_error enrichment_not_found idempotency_key_required idempotency_key_reuse
    identifier_required internal_error invalid_idempotency_key invalid_request rate_limited refresh_not_available replayed
    result_content_expired settled transaction_id_conflict`.split(/\s+/),
  );
});
