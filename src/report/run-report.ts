// The one finished model of a run. The terminal, JSON, JUnit, Markdown and the page are views of it.

import { groupBy } from '../base/common/lists.ts';
import { andList } from '../base/common/phrases.ts';
import { printable } from '../base/input/printable.ts';
import { type Account, accountOf } from '../judge/findings/account.ts';
import { type Finding, wasteOf } from '../judge/findings/finding.ts';
import { type FindingGroup, groupFindings } from '../judge/findings/finding-groups.ts';
import { waivedNotes } from '../judge/findings/report-lines.ts';
import type { Severity } from '../judge/mistakes.ts';
import { disclosed } from './disclosure.ts';
import type { RunRecord, Search, TrialRecord } from './run.ts';

export const MARKS = { pass: '✓', fail: '✗', inconclusive: '?', error: '✗', warning: '!', skipped: '–' };
const INCOMPLETE = 'The run was cut short, so this covers only the trials that had ended.';
const HAS_OUTPUT = "It holds what the client's processes printed, as it was, and so may hold secrets.";

/** Only the terminal shows everything, because the other formats may leave the machine. */
type Reader = 'terminal' | 'anyone' | 'anyone, with output';

export interface RunReport extends Omit<RunRecord, 'error'> {
  error: string | null;
  includesOutput: boolean;
  wastedUnits: number;
  /** Each mistake once, the gravest first. */
  mistakes: Mistake[];
  /** What a reader must know first: that it holds output, or is incomplete. */
  warnings: Remark[];
  /** What was waived, the doubts and the notes, each once. */
  remarks: Remark[];
  trialOf(finding: Finding): TrialRecord;
}

export interface Mistake extends Account {
  /** The example's trial. */
  trial: TrialRecord;
  /** Names all the trials that have it. */
  where: string;
}

export interface Remark {
  kind: 'Made with --include-output' | 'Incomplete' | 'Error' | 'Refused' | 'Waived' | 'Doubt' | 'Note';
  text: string;
  /** The trials that it is about. */
  trials: TrialRecord[];
}

export function reportFor(reader: Reader, whole: RunRecord): RunReport {
  const includesOutput = reader !== 'anyone';
  const record = reader === 'terminal' ? whole : disclosed(whole, includesOutput);
  const { trials, isComplete } = record;
  const byFinding = new Map(trials.flatMap((trial) => trial.findings.map((finding) => [finding, trial] as const)));
  const trialOf = (finding: Finding): TrialRecord => byFinding.get(finding) as TrialRecord;
  const error = record.error?.message ?? null;
  return {
    ...{ ...record, error, includesOutput, trialOf },
    wastedUnits: wasteOf(trials),
    mistakes: groupFindings([...byFinding.keys()]).map((group) => {
      const trial = trialOf(group.findings[0]);
      return { ...accountOf(group, trial.attempts), trial, where: whereFound(group, trials.length, trialOf) };
    }),
    warnings: [
      ...general('Made with --include-output', includesOutput ? [HAS_OUTPUT] : []),
      ...general('Incomplete', isComplete ? [] : [INCOMPLETE]),
      ...general('Error', error ? [error] : []),
    ],
    remarks: remarksOn(record),
  };
}

function whereFound({ findings, severity }: FindingGroup, total: number, trialOf: RunReport['trialOf']): string {
  const trialsWith = (wanted: Severity): TrialRecord[] => [
    ...new Set(findings.filter((finding) => finding.severity === wanted).map(trialOf)),
  ];
  const trials = trialsWith(severity);
  const warned = trialsWith('warning').filter((one) => !trials.includes(one));
  return [
    trials.length === total && total > 2 ? `all ${total}` : trialNames(trials),
    ...(warned.length > 0 ? [`only a warning in ${trialNames(warned)}`] : []),
  ].join('; ');
}

function general(kind: Remark['kind'], texts: string[]): Remark[] {
  return texts.map((text) => ({ kind, text, trials: [] }));
}

function remarksOn({ trials, refusedHosts }: RunRecord): Remark[] {
  const about = (kind: Remark['kind'], textsOf: (trial: TrialRecord) => string[]): Remark[] => {
    const all = trials.flatMap((trial) => textsOf(trial).map((text) => ({ text, trial })));
    // Two that differ only in a time are the same.
    const groups = groupBy(all, ({ text }) => text.replace(/\b\d[\d.]*(ms|s|m)/g, ''));
    return [...groups.values()].map((alike) => ({
      kind,
      text: alike[0].text,
      trials: [...new Set(alike.map(({ trial }) => trial))],
    }));
  };
  const hosts = printable(andList(refusedHosts));
  const refusal = `The client tried to call ${hosts}, and was kept from it. To let it through, give --reach HOST.`;
  return [
    ...general('Refused', hosts ? [refusal] : []),
    ...general('Waived', waivedNotes(trials)),
    ...about('Doubt', ({ doubts }) => doubts),
    ...about('Note', ({ notes }) => notes),
  ];
}

/** Such as `Doubt about outage, blackout`. */
export function labelOf({ kind, trials }: Remark): string {
  return trialNames(trials) ? `${kind} about ${trialNames(trials)}` : kind;
}

export function trialNames(trials: TrialRecord[]): string {
  return printable(trials.flatMap(({ name }) => name ?? []).join(', '));
}

/** For a trial's row. */
export function mistakesOf({ findings, waived }: TrialRecord): string {
  const names = (some: Finding[]): string[] => groupFindings(some).map(({ mistake }) => mistake);
  return [...names(findings), ...names(waived).map((mistake) => `${mistake} (waived)`)].join(', ');
}

export function searchSentences({ tried, faults }: Search): string[] {
  return [`Tried ${tried}`, `The faults were ${andList(faults)}.`];
}
