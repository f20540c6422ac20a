import type { Command } from 'commander';
import { connect, type RemoteFlags, remoteCommand } from './remote.ts';

export function addReset(program: Command): void {
  remoteCommand(program, 'reset', 'clear a workspace of a running simulator').action(async (flags: RemoteFlags) => {
    await (await connect(flags)).reset();
    console.log(`reset workspace ${flags.workspace}`);
  });
}
