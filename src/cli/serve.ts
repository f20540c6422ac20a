import type { Command } from 'commander';
import { blaming } from '../base/input/input-error.ts';
import { quoted } from '../base/input/printable.ts';
import { unmatchedNote } from '../judge/findings/unmatched-merchants.ts';
import { logServer } from '../report/server-log.ts';
import { hasTerminal } from '../report/terminal.ts';
import { type ServerOptions, startServer } from '../server/http/start-server.ts';
import type { Rule } from '../simulator/faults/rule.ts';
import { withScenario } from '../simulator/with-scenario.ts';
import { controlTokenFlag, DEFAULT_PORT, flag, notEmpty, portFlag, portNumber, repeatable } from './flags.ts';
import { exitSoon, failAtExit, printError } from './output.ts';
import { onSignals } from './signals.ts';
import { readSimulatorFlags, type SimulatorFlags, simulatorFlags } from './simulator-flags.ts';

interface ServeFlags extends SimulatorFlags, Pick<ServerOptions, 'controlPort' | 'db' | 'controlToken' | 'cors'> {
  scenario?: string;
  fault?: string[];
  ui: boolean;
  json?: boolean;
  quiet?: boolean;
  exitWithParent?: boolean;
}

export function addServe(program: Command): void {
  const command = program
    .command('serve', { isDefault: true })
    .description('serve the Merchant API, with the UI if this is a terminal')
    .addOption(portFlag('0 picks a free one').default(DEFAULT_PORT));
  for (const option of simulatorFlags()) command.addOption(option);
  command
    .addOption(flag('--db <file>', 'keep state in this SQLite file, not in memory', notEmpty))
    .addOption(flag('--scenario <name|file>', "arm a scenario's faults, seed, settings and merchants", notEmpty))
    .addOption(flag('--fault <rule...>', 'arm rules, such as slow-engine:delay=3s,times=2', repeatable))
    .addOption(controlTokenFlag())
    .addOption(flag('--control-port <number>', 'serve the control API here too, where no fault reaches it', portNumber))
    .option('--cors', 'open the Merchant routes to browsers')
    .option('--no-ui', 'print a line for each attempt instead')
    .option('--json', 'print JSON lines')
    .option('--quiet', 'print the first line only')
    .option('--exit-with-parent', 'stop once standard input closes, as a pipe does when its parent dies')
    .action(serve);
}

async function serve(flags: ServeFlags): Promise<void> {
  const { controlPort, db, controlToken, cors } = flags;
  const scenario = flags.scenario
    ? (await import('../simulator/scenario/load-scenario.ts')).scenarioFrom(flags.scenario)
    : {};
  const options = { controlPort, db, controlToken, cors, ...(await readSimulatorFlags(flags)) };
  const faults = await readRules(flags.fault);
  const caFile = options.https?.ca && (await import('./authority-file.ts')).saveAuthority(options.https.ca);
  const server = await startServer(withScenario(scenario, { ...options, faults }));
  server.caFile = caFile;

  const stop = (): void => void server.close().finally(exitSoon);
  onSignals(stop);
  if (flags.exitWithParent) whenInputCloses(stop);
  // A screen reader can follow lines as they are printed, but not a screen that is redrawn in place.
  const wantsLines = !flags.ui || flags.json || flags.quiet || process.env.INK_SCREEN_READER === 'true';
  const wantsUi = hasTerminal() && !flags.exitWithParent && !wantsLines;
  server.simulation.events.on('fileLost', (message) => {
    failAtExit();
    // The UI would draw over it.
    if (wantsUi) process.on('exit', () => printError(message));
    else printError(message);
  });
  process.on('exit', () => {
    const note = unmatchedNote(server.simulation.merchantUse);
    if (note) console.error(`note: ${note}`);
  });
  if (wantsUi) await (await import('../tui/open-ui.ts')).openUi(server);
  else logServer(server, flags);
}

function whenInputCloses(stop: () => void): void {
  // Waiting for it must not keep us alive after a signal. A file, which has no unref, ends by itself.
  process.stdin.on('end', stop).on('error', stop).resume().unref?.();
}

async function readRules(written: string[] = []): Promise<Rule[]> {
  if (written.length === 0) return [];
  const { parseRule } = await import('../simulator/faults/parse-rule.ts');
  return written.map((rule) => blaming(`--fault ${quoted(rule)}`, () => parseRule(rule)));
}
