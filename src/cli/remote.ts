import type { Command } from 'commander';
import type { Simulator } from '../library/simulator.ts';
import { DEFAULT_WORKSPACE } from '../noryo/contract/credential.ts';
import { controlTokenFlag, DEFAULT_PORT, flag, notEmpty } from './flags.ts';

export interface RemoteFlags {
  url: string;
  workspace: string;
  controlToken?: string;
}

/** A command that acts on a running simulator. */
export function remoteCommand(program: Command, usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .showHelpAfterError('--help lists the options. --url says where the simulator listens.')
    .addOption(flag('--url <url>', 'where the simulator listens', notEmpty).default(`http://127.0.0.1:${DEFAULT_PORT}`))
    .addOption(flag('--workspace <name>', "a workspace, or '*' for all", notEmpty).default(DEFAULT_WORKSPACE))
    .addOption(controlTokenFlag());
}

export async function connect({ url, workspace, controlToken }: RemoteFlags): Promise<Simulator> {
  const { connectSimulator } = await import('../library/connect-simulator.ts');
  return connectSimulator(url, { workspace, controlToken });
}

/** The credential picks the workspace, which is easy to forget. */
export async function pointElsewhere(simulator: Simulator): Promise<void> {
  const [attempt] = (await simulator.workspace('*').journal({ limit: 1 })).attempts;
  if (attempt) console.error(`note: another workspace has attempts. Try --workspace ${attempt.workspace}`);
}
