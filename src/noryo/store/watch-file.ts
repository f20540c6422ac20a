import { statSync } from 'node:fs';
import { clearInterval, setInterval } from 'node:timers';
import { orNull } from '../../base/common/or-null.ts';
import { printable } from '../../base/input/printable.ts';
import { SECOND_MS } from '../../base/time/duration.ts';

/**
 * Calls `onLoss` once if an open database's file goes away. SQLite would go on writing to it, and say nothing.
 * Returns the function that takes a last look and stops.
 */
export function watchFile(file: string, onLoss: (message: string) => void): () => void {
  const atStart = identityOf(file);
  let isLost = false;
  function look(): void {
    if (isLost || identityOf(file) === atStart) return;
    isLost = true;
    onLoss(
      `the database ${printable(file)} was deleted, moved or replaced while in use, so this run's data will not be there at the next start. To start afresh, use reset, or stop the simulator first.`,
    );
  }
  const timer = setInterval(look, SECOND_MS).unref();
  return () => {
    clearInterval(timer);
    look();
  };
}

function identityOf(file: string): bigint | null {
  return orNull(() => statSync(file, { bigint: true }).ino);
}
