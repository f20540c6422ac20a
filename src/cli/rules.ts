import type { Command } from 'commander';
import { counted } from '../base/common/phrases.ts';
import type { RemoteFlags } from './remote.ts';
import { connect, remoteCommand } from './remote.ts';

export function addDisarm(program: Command): void {
  remoteCommand(program, 'disarm', "disarm a running simulator's rules")
    .argument('[id]', 'one rule, as status lists it (default: all)')
    .action(async (id: string | undefined, flags: RemoteFlags) => {
      const simulator = await connect(flags);
      const { length } = (await simulator.faults()).filter(({ left, parked }) => left !== 0 || parked);
      await simulator.disarm(id?.toLowerCase().replace('-', '_'));
      console.log(
        id === undefined ? `disarmed ${counted(length, 'rule')} in workspace ${flags.workspace}` : `disarmed ${id}`,
      );
    });
}

export function addRelease(program: Command): void {
  remoteCommand(program, 'release', 'let the held attempts of a running simulator go on').action(
    async (flags: RemoteFlags) => {
      console.log(`released ${counted(await (await connect(flags)).release(), 'attempt')}`);
    },
  );
}
