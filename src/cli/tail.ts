import type { Command } from 'commander';
import { sleep } from '../base/time/real-time.ts';
import { byArrival } from '../simulator/journal/attempt.ts';
import { connect, type RemoteFlags, remoteCommand } from './remote.ts';

const POLL_MS = 150;
const EARLIER_LINES = 10;

export function addTail(program: Command): void {
  remoteCommand(program, 'tail', "print a running simulator's attempts as they end, until Ctrl-C")
    .option('--json', 'print a JSON line for each')
    .action(tail);
}

async function tail(flags: RemoteFlags & { json?: boolean }): Promise<void> {
  const { entryLine } = await import('../report/server-log.ts');
  const simulator = await connect(flags);
  let printed = new Set<number>();
  let after = (await simulator.attempts()).at(-1 - EARLIER_LINES)?.sequence ?? 0;
  while (process.stdout.writable) {
    const { attempts, strays } = await simulator.journal({ after });
    const finished = attempts.filter(({ state }) => state === 'finished');
    const ended = [...finished, ...strays.filter(({ sequence }) => sequence > after)].sort(byArrival);
    for (const entry of ended) if (!printed.has(entry.sequence)) console.log(entryLine(entry, flags.json));
    printed = new Set(ended.map(({ sequence }) => sequence));
    // An attempt that is held or hung is asked for again.
    const open = attempts.find(({ state }) => state !== 'finished');
    after = open ? open.sequence - 1 : (ended.at(-1)?.sequence ?? after);
    await sleep(POLL_MS);
  }
}
