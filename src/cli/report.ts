import type { Command, Option } from 'commander';
import { blaming } from '../base/input/input-error.ts';
import { commaSeparated, requireName } from '../base/input/names.ts';
import { parseDuration } from '../base/time/duration.ts';
import type { Report } from '../judge/findings/journal-report.ts';
import type { Leniency } from '../judge/verdict.ts';
import type { Simulator } from '../library/simulator.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { flag, repeatable } from './flags.ts';
import { EXIT, printJson } from './output.ts';
import { connect, pointElsewhere, type RemoteFlags, remoteCommand } from './remote.ts';
import { type ReportFileFlags, reportFileFlags, reportFiles } from './report-files.ts';

/** A full journal in one answer would take several times its size in memory. */
const ATTEMPTS_AT_ONCE = 2000;

export interface LeniencyFlags {
  strict?: boolean;
  allow?: string[];
}

interface ReportFlags extends RemoteFlags, LeniencyFlags, ReportFileFlags {
  wait?: string;
  json?: boolean;
  verbose?: boolean;
}

export function addReport(program: Command): void {
  const command = remoteCommand(program, 'report', 'judge what a running simulator has seen')
    .option('--strict', 'fail on warnings too')
    .addOption(allowFlag())
    .addOption(flag('--wait <duration>', 'how long to wait for attempts still running (default: 4s)', checkedDuration))
    .option('--json', 'print JSON')
    .option('--verbose', "show each finding's request ids, and the fact or assumption that it rests on")
    .action(printReport);
  for (const option of reportFileFlags()) command.addOption(option);
}

async function printReport(flags: ReportFlags): Promise<void> {
  const { reportText } = await import('../report/report-text.ts');
  const leniency = await readLeniency(flags);
  const writeFiles = await reportFiles(flags);
  const simulator = await connect(flags);
  const report = await simulator.report({ ...leniency, wait: flags.wait });
  if (report.attemptCount === 0) await pointElsewhere(simulator);
  if (flags.json) printJson(report);
  else console.log(reportText(report, await offendingRequests(report, simulator), flags.verbose));
  if (writeFiles) {
    const { recordOfJournal } = await import('../report/run.ts');
    const { reportFor } = await import('../report/run-report.ts');
    const where = { ...(await simulator.settings()), workspace: flags.workspace };
    writeFiles(reportFor('anyone', recordOfJournal(report, await attemptsToShow(report, simulator), where)));
  }
  process.exitCode = EXIT[report.verdict];
}

/** The text shows one request for each mistake, which is no reason to fetch the whole journal. */
async function offendingRequests({ findings }: Report, simulator: Simulator): Promise<Attempt[]> {
  const { groupFindings, offendingRequestId } = await import('../judge/findings/finding-groups.ts');
  const ids = groupFindings(findings).flatMap((group) => offendingRequestId(group.findings[0]) ?? []);
  return (await Promise.all(ids.map((requestId) => simulator.attempts({ requestId })))).flat();
}

async function attemptsToShow({ findings }: Report, simulator: Simulator): Promise<Attempt[]> {
  const { worthKeeping } = await import('../report/page/worth-keeping.ts');
  const isWorthKeeping = worthKeeping(findings);
  const attempts: Attempt[] = [];
  for (let offset = 0; ; offset += ATTEMPTS_AT_ONCE) {
    const part = await simulator.attempts({ limit: ATTEMPTS_AT_ONCE, offset });
    attempts.push(...part.filter((attempt, index) => isWorthKeeping(attempt, offset + index)));
    if (part.length < ATTEMPTS_AT_ONCE) return attempts;
  }
}

export const allowFlag = (help = 'waive a mistake (repeatable)'): Option => flag('--allow <mistake>', help, repeatable);

async function readLeniency({ strict, allow = [] }: LeniencyFlags): Promise<Leniency> {
  const { MISTAKE_NAMES } = await import('../judge/mistakes.ts');
  const names = commaSeparated(allow);
  return { strict, allow: blaming('--allow', () => names.map((name) => requireName('mistake', name, MISTAKE_NAMES))) };
}

function checkedDuration(written: string): string {
  parseDuration(written);
  return written;
}
