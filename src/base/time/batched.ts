import { nextTurn } from './timers.ts';

/** A larger batch would save little, and delay its first attempt. */
const MAX_BATCH = 20;
const due: (() => void)[] = [];

/**
 * Runs `work` by the end of this turn of the event loop, with whatever else has come due. Attempts that are ready together
 * then take each step together, with that step's code warm, which under load is far quicker than one by one.
 */
export function batched(work: () => void): void {
  const count = due.push(work);
  if (count === 1) void nextTurn().then(runDue);
  if (count === MAX_BATCH) runDue();
}

function runDue(): void {
  for (const work of due.splice(0)) work();
}
