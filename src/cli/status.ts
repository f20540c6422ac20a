import type { Command } from 'commander';
import { counted } from '../common/phrases.ts';
import { formatRule } from '../faults/rule.ts';
import { printable } from '../input/printable.ts';
import type { RemoteFlags } from './remote.ts';
import { connect, pointElsewhere, remoteCommand } from './remote.ts';

export function addStatus(program: Command): void {
  remoteCommand(program, 'status', "show a running simulator's bill and rules").action(printStatus);
}

async function printStatus(flags: RemoteFlags): Promise<void> {
  const simulator = await connect(flags);
  const { attemptCount, units, findings } = await simulator.report({ wait: '0s' });
  const rules = (await simulator.faults()).map((rule) => {
    const { id, fired, left, parked } = rule;
    const state = [`fired ${fired}`, left === 0 ? 'spent' : left && `${left} left`, parked && `holding ${parked}`];
    return `${id}  ${printable(formatRule(rule))}  ${state.filter(Boolean).join(', ')}`;
  });
  console.log(`noryo-sim at ${simulator.url}, workspace ${flags.workspace}, seed ${simulator.seed}`);
  console.log(
    `${counted(attemptCount, 'attempt')}, ${counted(units, 'unit')} billed, ${counted(findings.length, 'finding')}`,
  );
  console.log(rules.join('\n') || 'nothing is armed');
  if (attemptCount === 0) await pointElsewhere(simulator);
}
