// The short commands that act on a running simulator.
import type { Command } from 'commander';
import { counted } from '../base/common/phrases.ts';
import { blaming } from '../base/input/input-error.ts';
import { printable, quoted } from '../base/input/printable.ts';
import { formatDuration, parseDuration } from '../base/time/duration.ts';
import type { ArmableFault } from '../library/simulator.ts';
import { DEFAULT_WORKSPACE } from '../noryo/contract/credential.ts';
import { formatRule } from '../simulator/faults/rule.ts';
import { connect, pointElsewhere, type RemoteFlags, remoteCommand } from './remote.ts';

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

export function addInject(program: Command): void {
  remoteCommand(program, 'inject', 'arm rules on a running simulator')
    .argument('<rule...>', 'such as settled-500, or slow-engine:delay=3s,times=2')
    .action(inject);
}

async function inject(written: string[], flags: RemoteFlags): Promise<void> {
  const { parseRule } = await import('../simulator/faults/parse-rule.ts');
  const rules = written.map((rule) => blaming(quoted(rule), () => parseRule(rule)));
  const simulator = await connect(flags);
  for (const rule of rules) {
    const { id } = await simulator.inject(rule.fault as ArmableFault, rule);
    console.log(`armed ${printable(formatRule(rule))} as ${id} in workspace ${flags.workspace}`);
  }
}

export function addDisarm(program: Command): void {
  remoteCommand(program, 'disarm', "disarm a running simulator's rules")
    .argument('[id]', 'one rule, as status lists it (default: all)')
    .action(async (id: string | undefined, flags: RemoteFlags) => {
      const simulator = await connect(flags);
      if (id !== undefined) {
        await simulator.disarm(id.toLowerCase().replace('-', '_'));
        return console.log(`disarmed ${id}`);
      }
      const rules = await simulator.faults();
      // What the UI or a flag has armed for all would otherwise still be shown there, and come back with a reset.
      if (flags.workspace === DEFAULT_WORKSPACE) for (const rule of rules) await simulator.disarm(rule.id);
      else await simulator.disarm();
      const { length } = rules.filter(({ left, parked }) => left !== 0 || parked);
      console.log(`disarmed ${counted(length, 'rule')} in workspace ${flags.workspace}`);
    });
}

export function addRelease(program: Command): void {
  remoteCommand(program, 'release', 'let the held attempts of a running simulator go on').action(
    async (flags: RemoteFlags) => {
      console.log(`released ${counted(await (await connect(flags)).release(), 'attempt')}`);
    },
  );
}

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

export function addSave(program: Command): void {
  remoteCommand(program, 'save', 'write what a running simulator has seen as a scenario')
    .argument('<file>', 'YAML, or JSON if it ends in .json')
    .action(async (file: string, flags: RemoteFlags) => {
      const { outputFile } = await import('./output-file.ts');
      const { scenarioFile } = await import('../report/scenario-file.ts');
      const write = outputFile('save', file);
      const simulator = await connect(flags);
      if ((await simulator.attempts({ limit: 1 })).length === 0) await pointElsewhere(simulator);
      const scenario = await simulator.history();
      if (!write(scenarioFile(scenario, file))) return;
      console.log(
        `saved ${counted(scenario.faults.length, 'fault')} and ${counted(scenario.steps?.length ?? 0, 'step')} to ${printable(file)}`,
      );
    });
}

export function addReset(program: Command): void {
  remoteCommand(program, 'reset', 'clear a workspace of a running simulator').action(async (flags: RemoteFlags) => {
    await (await connect(flags)).reset();
    console.log(`reset workspace ${flags.workspace}`);
  });
}
