import { SERVICE_LIMIT_MS, SPARE_TIME_MS } from './durations.ts';
import type { Baseline, RunOptions, RunPlan } from './run-options.ts';
import type { ProcessSpec, RunConfig } from './state.ts';

/** Sizes a run to the user's options, to what the trial asks, and to what `happy-path` showed. */
export function configFor(
  options: RunOptions,
  { unreachableMs, isSupervised = false, skipsBackoff = false, extraTimeMs = 0 }: RunPlan,
  baseline: Baseline | null,
  members: ProcessSpec[],
): RunConfig {
  // A command ends by itself, but a service may never call, or never fall idle.
  const baselineLimitMs = options.services.length > 0 ? SERVICE_LIMIT_MS : Number.POSITIVE_INFINITY;
  const limitMs = options.timeLimitMs ?? (baseline ? baseline.durationMs + SPARE_TIME_MS : undefined);
  return {
    processes: members.map(({ name, role, replica }) => ({ name, role, replica })),
    hasBaseline: baseline !== null,
    hasPending: options.pending !== undefined,
    hasRecover: options.recover !== undefined,
    timeLimitMs: (limitMs ?? 5 * baselineLimitMs) + extraTimeMs,
    startLimitMs: (limitMs ?? baselineLimitMs) + extraTimeMs,
    skipsBackoff: skipsBackoff && options.recover !== undefined,
    idleMs: options.idleMs,
    startUpMs: baseline?.startUpMs ?? 0,
    firstPauseMs: baseline?.firstPauseMs ?? 0,
    reruns: options.reruns,
    isSupervised,
    unreachableMs,
  };
}
