import type { Command } from 'commander';
import { findName, requireName } from '../base/input/names.ts';

/** Gives commands and flags their own spelling, so that `Serve --no_ui` works. Values and a user's command stay as typed. */
export function respell(program: Command, args: string[]): string[] {
  const respelt = [...args];
  const [first = '-'] = args;
  const isNamed = !first.startsWith('-');
  const name = isNamed
    ? requireName('command', first, [...program.commands.map((command) => command.name()), 'help'])
    : 'serve';
  if (isNamed) respelt[0] = name;

  const command = program.commands.find((candidate) => candidate.name() === name) ?? program;
  const takesCommand = command.registeredArguments.some((argument) => argument.name() === 'command');
  const flags = [...command.options.flatMap(({ long }) => long ?? []), '--help', '--version'];
  for (let index = isNamed ? 1 : 0; index < args.length; index += 1) {
    const typed = args[index] as string;
    if (typed === '--' || (takesCommand && !typed.startsWith('-'))) break;
    const [typedFlag = '', ...value] = typed.split('=');
    const flag = typed.startsWith('--') ? findName(typedFlag, flags) : undefined;
    if (flag === undefined) continue;
    respelt[index] = [flag, ...value].join('=');
    if (value.length === 0 && command.options.some(({ long, required }) => long === flag && required)) index += 1;
  }
  return respelt;
}
