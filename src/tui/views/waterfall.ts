import { formatDuration } from '../../base/time/duration.ts';
import { elapsedMs } from '../../base/time/real-time.ts';
import { type Attempt, STEPS, type Step } from '../../simulator/journal/attempt.ts';
import { type Paint, style } from '../style.ts';

/** Each step has a texture as well as a colour. */
const STEP_STYLES: Record<Step, [glyph: string, Paint]> = {
  arrival: ['·', style.plain],
  waiting: ['░', style.pending],
  engine: ['█', style.good],
  settlement: ['▄', style.fault],
  delivery: ['▒', style.plain],
};
/** Every attempt arrives and asks for its key. Those steps are shown only if they took a while. */
const NOTABLE_MS = 20;

/** A bar for each attempt, on one axis of time. A step that was reached has a cell, however brief it was. */
export function waterfall(attempts: Attempt[], width: number): { bars: string[]; spanMs: number } {
  const startMs = attempts[0]?.arrivedMs ?? 0;
  const endsMs = attempts.map((attempt) => stepsOf(attempt).reduce((sum, [, ms]) => sum + ms, attempt.arrivedMs));
  const spanMs = Math.max(1, ...endsMs.map((endMs) => endMs - startMs));
  const cells = (ms: number): number => Math.floor((ms / spanMs) * (width - STEPS.length));
  const bars = attempts.map((attempt) => {
    const parts = stepsOf(attempt).map(([step, ms]) => glyphs(step, 1 + cells(ms)));
    return ' '.repeat(cells(attempt.arrivedMs - startMs)) + parts.join('');
  });
  return { bars, spanMs };
}

/** The time that one attempt spent in each step, beside its glyph. It doubles as the legend for the bars. */
export function stepTimes(attempt: Attempt): string {
  const times = stepsOf(attempt).map(
    ([step, ms]) => `${glyphs(step, 1)} ${step} ${ms < 1 ? '<1ms' : formatDuration(ms)}`,
  );
  return times.join('  ');
}

function stepsOf({ stepMs, step: current, state, arrivedMs }: Attempt): [Step, number][] {
  const completedMs = STEPS.reduce((sum, step) => sum + stepMs[step], 0);
  const ongoingMs = state === 'finished' ? 0 : Math.max(0, elapsedMs() - arrivedMs - completedMs);
  return STEPS.map((step): [Step, number] => [step, stepMs[step] + (step === current ? ongoingMs : 0)]).filter(
    ([step, ms]) => step === current || ms > (step === 'arrival' || step === 'waiting' ? NOTABLE_MS : 0),
  );
}

function glyphs(step: Step, count: number): string {
  const [glyph, paint] = STEP_STYLES[step];
  return paint(glyph.repeat(count));
}
