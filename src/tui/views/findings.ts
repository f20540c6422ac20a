import { counted } from '../../base/common/phrases.ts';
import { formatDuration } from '../../base/time/duration.ts';
import { adviceOn } from '../../judge/findings/account.ts';
import type { Finding } from '../../judge/findings/finding.ts';
import { type FindingGroup, groupFindings, offendingRequestId } from '../../judge/findings/finding-groups.ts';
import { statusClass } from '../../simulator/journal/describe.ts';
import type { AttemptSummary } from '../../simulator/journal/timeline.ts';
import { filtered, nothingMatches } from '../filter.ts';
import { type Paint, style } from '../style.ts';
import { around, type Column, clampIndex, moveIndex, positionIn, table } from '../table.ts';
import { visible, wrap } from '../text.ts';
import type { Ui, View } from '../ui.ts';
import { ATTEMPT_COLUMNS } from './attempt-columns.ts';
import { scrolled, scrollPages } from './page-view.ts';

const COLUMNS: Column<FindingGroup>[] = [
  { heading: 'severity', text: ({ severity }) => severity, paint: paintSeverity },
  { heading: 'mistake', text: ({ mistake }) => mistake, reserve: 19 },
  { heading: 'wasted', text: ({ units }) => (units > 0 ? counted(units, 'unit') : '·') },
  { heading: 'found', text: ({ findings }) => `×${findings.length.toLocaleString('en')}` },
  { heading: 'what happened', text: ({ findings }) => findings[0].message, min: 20 },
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
    const { groups, selected, alike, index } = selection(ui);
    const finding = alike[index];
    if (!finding && ui.filter) return { lines: nothingMatches(ui.filter) };
    if (!finding) {
      const [drop, send, retry] = ['d', 'n', 'R'].map(style.key);
      return { lines: ['', `  No findings so far. For one, press ${drop}, ${send}, then ${retry}.`] };
    }
    const list = [...table(COLUMNS, around(groups, selected, Math.floor(height / 3)), width, groups[selected]), ''];
    const omitted = finding.attempts.length - MAX_EVIDENCE;
    const evidence = [
      ...table(EVIDENCE_COLUMNS, finding.attempts.slice(0, MAX_EVIDENCE), width),
      ...(omitted > 0 ? [`  … and ${omitted} more`] : []),
    ];
    const detail = scrolled(ui, explanation(finding, width, evidence), height - list.length);
    const position = [
      `mistake ${positionIn(selected, groups.length)}`,
      `finding ${positionIn(index, alike.length)}`,
      detail.position,
    ];
    return { lines: [...list, ...detail.lines], position: position.filter(Boolean).join(' · ') };
  },

  move(ui, rows) {
    ui.cursor.Findings = moveIndex(ui.cursor.Findings, rows, selection(ui).groups.length);
    ui.findingIndex = 0;
    ui.scroll = 0;
  },

  moveSideways(ui, step) {
    ui.findingIndex = moveIndex(ui.findingIndex, step, selection(ui).alike.length);
    ui.scroll = 0;
  },

  selectedRequestIds(ui) {
    const { alike, index } = selection(ui);
    const finding = alike[index];
    if (!finding) return [];
    return [finding.wastedRequestIds[0] ?? offendingRequestId(finding) ?? [], finding.requestIds].flat();
  },

  scrollPages,
};

/** The mistakes that pass the filter, the selected one's findings, and which of those is shown. */
function selection(ui: Ui): { groups: FindingGroup[]; selected: number; alike: Finding[]; index: number } {
  const groups = groupFindings(filtered(ui.findings, ui.filter, textsOf));
  const selected = clampIndex(ui.cursor.Findings, groups.length);
  const alike = groups[selected]?.findings ?? [];
  return { groups, selected, alike, index: clampIndex(ui.findingIndex, alike.length) };
}

function textsOf({ mistake, severity, message, attempts }: Finding): (string | null)[] {
  const ofAttempts = attempts.flatMap(({ requestId, key, transactionId, descriptor, clientSaw, noryoDid, faults }) => [
    requestId,
    key,
    transactionId,
    descriptor,
    clientSaw,
    statusClass(clientSaw),
    noryoDid,
    ...faults,
  ]);
  return [mistake, severity, message, ...ofAttempts];
}

export function explanation(finding: Finding, width: number, evidence: string[] = []): string[] {
  const { mistake, severity, message } = finding;
  const labelled = (label: string, text: string): string[] =>
    wrap(text, width - LABEL_WIDTH).map(
      (line, row) => style.strong((row === 0 ? label : '').padEnd(LABEL_WIDTH)) + line,
    );
  return [
    ...wrap(`${paintSeverity(finding)(severity)} ${style.strong(mistake)}: ${visible(message)}`, width),
    ...evidence,
    ...adviceOn(finding).flatMap(({ label, text }) => labelled(label, text)),
  ];
}

export function paintSeverity({ severity }: Pick<Finding, 'severity'>): Paint {
  return severity === 'error' ? style.bad : style.notable;
}
