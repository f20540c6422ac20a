import chalk from 'chalk';
import { counted } from '../base/common/phrases.ts';
import { gotResult } from '../judge/what-client-knew.ts';
import { DEFAULT_WORKSPACE } from '../noryo/contract/credential.ts';
import type { RunningServer } from '../server/http/start-server.ts';
import type { Attempt, Stray } from '../simulator/journal/attempt.ts';
import { describeClientSaw, describeNoryoDid, describeStray, timeOfDay } from '../simulator/journal/describe.ts';
import { shortIdentifier } from '../simulator/journal/timeline.ts';
import { simulatorError } from '../simulator/simulator-error.ts';
import { LineLog } from './line-log.ts';

/** Says where the server listens, then prints a line for each attempt as it finishes. */
export function logServer(server: RunningServer, { json, quiet }: { json?: boolean; quiet?: boolean }): void {
  const { url, controlUrl, caFile, generatedToken, simulation } = server;
  const { seed } = simulation.workspaces.defaults;
  const print = (line: string): void => output.write(line);
  const output = new LineLog(process.stdout, (lines) =>
    print(json ? JSON.stringify({ event: 'dropped', lines }) : droppedNote(lines, 'output')),
  );
  const errors: LineLog = new LineLog(process.stderr, (lines) => errors.write(droppedNote(lines, 'error')));
  process.on('exit', () => output.unsent > 0 && errors.write(droppedNote(output.unsent, 'output')));

  const extras = Object.entries({ control: controlUrl, 'control token': generatedToken, authority: caFile })
    .map(([label, value]) => (value ? `  ${label} ${value}` : ''))
    .join('');
  if (json) print(JSON.stringify({ event: 'listening', url, seed, controlUrl, controlToken: generatedToken, caFile }));
  else print(`noryo-sim listening on ${chalk.bold(url)}  seed ${seed}${extras}`);

  simulation.events.on('crash', (error) => errors.write(`error: ${simulatorError(error).detail}`));
  if (quiet) return;
  const printEntry = (entry: Attempt | Stray): void => print(entryLine(entry, json));
  simulation.events.on('finished', printEntry).on('stray', printEntry);
}

export function entryLine(entry: Attempt | Stray, isJson = false): string {
  if (isJson) return JSON.stringify({ event: 'route' in entry ? 'attempt' : 'stray', ...entry });
  return 'route' in entry ? attemptLine(entry) : strayLine(entry);
}

function droppedNote(lines: number, stream: 'output' | 'error'): string {
  return `note: dropped ${counted(lines, 'line')}, because standard ${stream} was not read in time.`;
}

function attemptLine(attempt: Attempt): string {
  const { time, requestId, workspace, route, key, transactionId, units, faults } = attempt;
  return [
    chalk.dim(`${timeOfDay(time)} ${requestId}`),
    workspace === DEFAULT_WORKSPACE ? route : `${workspace} ${route}`,
    `key ${shortIdentifier(key, 40)}`,
    `id ${shortIdentifier(transactionId, 40)}`,
    `client saw ${(gotResult(attempt) ? chalk.green : chalk.red)(describeClientSaw(attempt))}`,
    `Noryo: ${describeNoryoDid(attempt)}, ${units > 0 ? chalk.yellow(counted(units, 'unit')) : 'not billed'}`,
    ...faults.map((fault) => chalk.magenta(`[${fault}]`)),
  ].join('  ');
}

function strayLine(stray: Stray): string {
  return `${chalk.dim(`${timeOfDay(stray.time)} ${stray.requestId}`)}  ${chalk.yellow(describeStray(stray))}`;
}
