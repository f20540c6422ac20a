import type { Command } from 'commander';
import { formatDuration, parseDuration } from '../time/duration.ts';
import { connect, type RemoteFlags, remoteCommand } from './remote.ts';

export function addAdvance(program: Command): void {
  remoteCommand(program, 'advance', "advance a running simulator's clock")
    .argument('<duration...>', 'such as 25h, or 90 days')
    .action(async (words: string[], flags: RemoteFlags) => {
      const duration = words.join(' ');
      parseDuration(duration);
      const { now, offsetMs } = await (await connect(flags)).advanceClock(duration);
      console.log(`the clock of workspace ${flags.workspace} reads ${now} (+${formatDuration(offsetMs)})`);
    });
}
