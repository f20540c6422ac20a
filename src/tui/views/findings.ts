import type { AttemptSummary } from '../../journal/timeline.ts';
import type { Finding } from '../../judge/finding.ts';
import { describeRule } from '../../judge/report-lines.ts';
import { formatDuration } from '../../time/duration.ts';
import { type Paint, style } from '../style.ts';
import { type Column, clampIndex, firstShown, moveIndex, positionIn, table } from '../table.ts';
import { visible, wrap } from '../text.ts';
import type { View } from '../ui.ts';
import { ATTEMPT_COLUMNS } from './attempt-columns.ts';
import { scrolled, scrollPages } from './page-view.ts';

const COLUMNS: Column<Finding>[] = [
  { heading: 'severity', text: ({ severity }) => severity, paint: paintSeverity },
  { heading: 'mistake', text: ({ mistake }) => mistake, reserve: 19 },
  { heading: 'cost', text: ({ units }) => `  ${units > 0 ? units : '·'}` },
  { heading: 'what happened', text: ({ message }) => message, min: 20 },
];
const EVIDENCE_COLUMNS: Column<AttemptSummary>[] = [
  { heading: 'at', text: ({ atMs }) => `+${formatDuration(atMs)}` },
  ATTEMPT_COLUMNS.key,
  ATTEMPT_COLUMNS.transaction,
  { heading: 'client saw', text: ({ clientSaw }) => clientSaw },
  { heading: 'Noryo did', text: ({ noryoDid }) => noryoDid },
  ATTEMPT_COLUMNS.units,
  { ...ATTEMPT_COLUMNS.requestId, shownFrom: 100 },
];
const MAX_EVIDENCE = 6;
const LABEL_WIDTH = 6;

export const findingsView: View = {
  draw(ui, { width, height }) {
    const { findings } = ui;
    const selected = clampIndex(ui.cursor.Findings, findings.length);
    const finding = findings[selected];
    if (!finding) {
      const [drop, send, retry] = ['d', 'n', 'R'].map(style.key);
      return { lines: ['', `  No findings so far. For one, press ${drop}, ${send}, then ${retry}.`] };
    }
    const room = Math.floor(height / 4);
    const first = firstShown(selected, findings.length, room);
    const list = [...table(COLUMNS, findings.slice(first, first + room), width, selected - first), ''];
    const omitted = finding.attempts.length - MAX_EVIDENCE;
    const evidence = [
      ...table(EVIDENCE_COLUMNS, finding.attempts.slice(0, MAX_EVIDENCE), width),
      ...(omitted > 0 ? [`  … and ${omitted} more`] : []),
    ];
    const detail = scrolled(ui, explanation(finding, width, evidence), height - list.length);
    return { lines: [...list, ...detail.lines], position: detail.position ?? positionIn(selected, findings.length) };
  },

  move(ui, rows) {
    ui.cursor.Findings = moveIndex(ui.cursor.Findings, rows, ui.findings.length);
    ui.scroll = 0;
  },

  scrollPages,
};

export function explanation(finding: Finding, width: number, evidence: string[] = []): string[] {
  const { mistake, severity, message, fix } = finding;
  const labelled = (label: string, text: string): string[] =>
    wrap(text, width - LABEL_WIDTH).map(
      (line, row) => style.strong((row === 0 ? label : '').padEnd(LABEL_WIDTH)) + line,
    );
  return [
    ...wrap(`${paintSeverity(finding)(severity)} ${style.strong(mistake)}: ${visible(message)}`, width),
    ...evidence,
    ...labelled('Fix', fix),
    ...labelled('Rule', describeRule(finding)),
  ];
}

export function paintSeverity({ severity }: Finding): Paint {
  return severity === 'error' ? style.bad : style.notable;
}
