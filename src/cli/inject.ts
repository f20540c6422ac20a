import type { Command } from 'commander';
import { formatRule } from '../faults/rule.ts';
import { blaming } from '../input/input-error.ts';
import { printable, quoted } from '../input/printable.ts';
import type { ArmableFault } from '../library/simulator.ts';
import { connect, type RemoteFlags, remoteCommand } from './remote.ts';

export function addInject(program: Command): void {
  remoteCommand(program, 'inject', 'arm rules on a running simulator')
    .argument('<rule...>', 'such as settled-500, or slow-engine:delay=3s,times=2')
    .action(inject);
}

async function inject(written: string[], flags: RemoteFlags): Promise<void> {
  const { parseRule } = await import('../faults/parse-rule.ts');
  const rules = written.map((rule) => blaming(quoted(rule), () => parseRule(rule)));
  const simulator = await connect(flags);
  for (const rule of rules) {
    const { id } = await simulator.inject(rule.fault as ArmableFault, rule);
    console.log(`armed ${printable(formatRule(rule))} as ${id} in workspace ${flags.workspace}`);
  }
}
