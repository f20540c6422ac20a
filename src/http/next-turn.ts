import { setImmediate } from 'node:timers';

const realImmediate = setImmediate;
let due: (() => void)[] = [];

/**
 * Runs `work` once the event loop has read every socket that is ready. Attempts that arrive together then take each
 * step together, with that step's code warm, which under load is far quicker than taking them one by one.
 */
export function onNextTurn(work: () => void): void {
  if (due.push(work) === 1) realImmediate(runDue);
}

function runDue(): void {
  const batch = due;
  due = [];
  for (const work of batch) work();
}
