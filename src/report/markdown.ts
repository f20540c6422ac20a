import { counted, firstFew } from '../base/common/phrases.ts';
import { printable } from '../base/input/printable.ts';
import { wasteOf } from '../judge/findings/finding.ts';
import { storedLines } from '../judge/findings/stored-beside-given.ts';
import { summaryTable } from '../simulator/journal/timeline.ts';
import { outputOf } from './printed-text.ts';
import type { Search, TrialRecord } from './run.ts';
import { labelOf, type Mistake, mistakesOf, type Remark, type RunReport, searchSentences } from './run-report.ts';

const OUTPUT_LINES = 6;
const TIMELINE_ROWS = 10;
const MAX_SEQUENCES = 50;

/** For a pull request or a job's summary. */
export function markdownOf(report: RunReport): string {
  const { title, subject, summary, verdict, isComplete, trials, skipped, skipFlag, untried, search } = report;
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
    ...report.warnings.flatMap(remarkBlocks),
    ...(subject ? [code(subject)] : []),
    text(summary),
    `**Wasted:** ${counted(report.wastedUnits, 'unit')}, billed twice or never used.`,
    ...report.remarks.flatMap(remarkBlocks),
    ...(skipFlag ? [`To accept what proved nothing: ${code(skipFlag)}`] : []),
    ...report.mistakes.flatMap(mistakeBlocks),
    ...(rows.length > 0 ? ['## Trials', table.map((cells) => `| ${cells.join(' | ')} |`).join('\n')] : []),
    ...(search ? searchBlocks(search) : []),
    ...untried.map(({ what, how }) => `Not tried: ${text(what)} (${code(how)}).`),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function remarkBlocks(remark: Remark): string[] {
  return [`**${text(labelOf(remark))}:**`, fenced(remark.text.split('\n'))];
}

function mistakeBlocks({ mistake, severity, example, request, facts, trial }: Mistake): string[] {
  const output = outputOf(trial, OUTPUT_LINES);
  const timeline = summaryTable(example.attempts, { maxRows: TIMELINE_ROWS, events: example.events });
  return [
    `## ${mistake} (${severity})`,
    trial.name === null ? 'For example:' : `In ${code(trial.name)}: ${text(trial.about ?? '')}`,
    fenced([...example.message.split('\n'), '', ...timeline]),
    ...(example.stored ? [fenced(storedLines(example))] : []),
    facts.map((fact) => `- **${fact.label}:** ${(fact.label === 'rows' ? code : text)(fact.text)}`).join('\n'),
    ...(request.length > 0 ? ['The request:', fenced(request)] : []),
    ...(output.length > 0 ? ['The client printed:', fenced(output)] : []),
    ...(trial.rerun ? [`To run it again: ${code(trial.rerun.flags)}. ${text(trial.rerun.hint)}`] : []),
  ];
}

function searchBlocks(search: Search): string[] {
  const lines = search.sequences.map(({ name, faults, verdict }) => `${verdict}  ${name}: ${faults}`);
  return [
    '## What was searched',
    ...searchSentences(search).map(text),
    ...(lines.length > 0 ? [fenced(firstFew(lines, MAX_SEQUENCES, '\n').split('\n'))] : []),
  ];
}

function trialRow(trial: TrialRecord): string[][] {
  const { name, verdict, attempts, units } = trial;
  const figures = [attempts.length, units, wasteOf([trial])].map(String);
  const shown = verdict === 'pass' ? verdict : `**${verdict}**`;
  return name === null ? [] : [[text(name), shown, ...figures, mistakesOf(trial), text(trial.about ?? '')]];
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

/** More backticks than any run of them in the text, which therefore cannot end the quote. */
function ticksAround(plain: string, least: number): string {
  return '`'.repeat((plain.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least));
}
