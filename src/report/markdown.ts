import { counted, firstFew } from '../common/phrases.ts';
import { wasteOf } from '../findings/finding.ts';
import { type FindingGroup, groupFindings } from '../findings/finding-groups.ts';
import { someRows } from '../findings/phrases.ts';
import { describeRule, MAX_ROWS_NAMED, offendingRequest, requestLines } from '../findings/report-lines.ts';
import { storedLines } from '../findings/stored-beside-given.ts';
import { printable } from '../input/printable.ts';
import { summaryTable } from '../journal/timeline.ts';
import { tellingLines, withNames } from './printed-text.ts';
import {
  INCOMPLETE,
  mistakesOf,
  type RunRecord,
  remarksOf,
  rerunHeading,
  type Search,
  type TrialRecord,
  trialFinder,
} from './run-record.ts';

const OUTPUT_LINES = 6;
const TIMELINE_ROWS = 10;
const MAX_SEQUENCES = 50;

/** For a pull request or a job's summary. The record has been through `redactRecord`. */
export function markdownOf(record: RunRecord): string {
  const { title, subject, summary, verdict, isComplete, trials, skipped, untried } = record;
  const findings = trials.flatMap((trial) => trial.findings);
  const trialOf = trialFinder(trials);
  const rows = [
    ...trials.flatMap(trialRow),
    ...skipped.map(({ name, reason }) => [text(name), 'skipped', '', '', '', text(reason), '']),
  ];
  const table = [
    ['Trial', 'Verdict', 'Attempts', 'Units', 'Wasted', 'Findings', 'What it does'],
    Array(7).fill('---'),
    ...rows,
  ];
  const blocks = [
    `# ${title}: ${verdict.toUpperCase()}${isComplete ? '' : ' (incomplete)'}`,
    code(subject),
    text(summary),
    `**Wasted:** ${counted(wasteOf(trials), 'unit')}, billed twice or never used.`,
    ...(isComplete ? [] : [`**Incomplete.** ${INCOMPLETE}`]),
    ...remarksOf(record).flatMap((remark) => [`**${text(remark.label)}:**`, fenced(remark.text.split('\n'))]),
    ...groupFindings(findings).flatMap((group) => groupBlocks(group, trialOf(group.findings[0]))),
    ...(rows.length > 0 ? ['## Trials', table.map((cells) => `| ${cells.join(' | ')} |`).join('\n')] : []),
    ...(record.search ? searchBlocks(record.search) : []),
    ...untried.map(({ what, how }) => `Not tried: ${text(what)} (${code(how)}).`),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function groupBlocks({ mistake, severity, units, rows, findings }: FindingGroup, trial: TrialRecord): string[] {
  const [first] = findings;
  const request = offendingRequest(first, trial.attempts);
  const output = withNames(tellingLines(trial, OUTPUT_LINES), trial);
  const facts = [
    ...(first.cause ? [`**Cause:** ${text(first.cause)}`] : []),
    `**Fix:** ${text(first.fix)}`,
    `**Cost:** ${counted(units, 'unit')}, in ${counted(findings.length, 'finding')}`,
    ...(rows.length > 0 ? [`**Rows:** ${code(someRows(rows, MAX_ROWS_NAMED))}`] : []),
    `**Rule:** ${text(describeRule(first))}`,
  ];
  return [
    `## ${mistake} (${severity})`,
    trial.name === null ? 'For example:' : `In ${code(trial.name)}: ${text(trial.about ?? '')}`,
    fenced([first.message, '', ...summaryTable(first.attempts, { maxRows: TIMELINE_ROWS, events: first.events })]),
    ...(first.stored ? [fenced(storedLines(first))] : []),
    facts.map((fact) => `- ${fact}`).join('\n'),
    ...(request ? ['The request:', fenced(requestLines(request))] : []),
    ...(output.length > 0 ? ['The client printed:', fenced(output)] : []),
    ...(trial.rerun ? [`${rerunHeading(trial.rerun)}:`, fenced([trial.rerun.line])] : []),
  ];
}

function searchBlocks({ sentences, sequences }: Search): string[] {
  const lines = sequences.map(({ name, faults, verdict }) => `${verdict}  ${name}: ${faults}`);
  return [
    '## What was searched',
    ...sentences.map(text),
    ...(lines.length > 0 ? [fenced(firstFew(lines, MAX_SEQUENCES, '\n').split('\n'))] : []),
  ];
}

function trialRow(trial: TrialRecord): string[][] {
  const { name, verdict, attempts, units } = trial;
  const figures = [attempts.length, units, wasteOf([trial])].map(String);
  return name === null
    ? []
    : [
        [
          text(name),
          verdict === 'pass' ? verdict : `**${verdict}**`,
          ...figures,
          mistakesOf(trial),
          text(trial.about ?? ''),
        ],
      ];
}

/** For our own sentences. A user's text goes in `code` or `fenced`, where no site makes a link or a mention of it. */
function text(plain: string): string {
  return printable(plain).replace(/[\\`*_[\]<>|&~$#@!]/g, '\\$&');
}

function code(plain: string): string {
  const ticks = ticksAround(plain, 1);
  return `${ticks} ${printable(plain)} ${ticks}`;
}

function fenced(lines: string[]): string {
  const ticks = ticksAround(lines.join('\n'), 3);
  return [`${ticks}text`, ...lines.map(printable), ticks].join('\n');
}

/** More than the text has in a row, so that it cannot close them. */
function ticksAround(plain: string, least: number): string {
  return '`'.repeat((plain.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least));
}
