import { counted } from '../../base/common/phrases.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { Finding } from '../../judge/findings/finding.ts';
import { operationsOf } from '../../judge/operations.ts';
import { unitsOf } from '../../judge/what-client-knew.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { describeClientSaw } from '../../simulator/journal/describe.ts';
import { style } from '../style.ts';
import { around, type Column, moveIndex, table } from '../table.ts';
import { cut, leftAndRight, pad, visibleEnds, widthOf } from '../text.ts';
import type { View } from '../ui.ts';
import { ATTEMPT_COLUMNS } from './attempt-columns.ts';
import { exchange } from './exchange.ts';
import { explanation, paintSeverity } from './findings.ts';
import { scrolled, scrollPages } from './page-view.ts';
import { stepTimes, waterfall } from './waterfall.ts';

const MIN_BAR_WIDTH = 16;
const MAX_FINDINGS = 10;
const MAX_CHARGES = 10;

export const operationView: View = {
  draw(ui, { width, height }) {
    if (!ui.operation) return { lines: [] };
    const { attempts, selected } = ui.operation;
    const requestIds = new Set(attempts.map(({ requestId }) => requestId));
    const findings = ui.findings.filter((finding) => finding.requestIds.some((id) => requestIds.has(id)));
    const top = [
      title(attempts, findings, width),
      ...charges(attempts),
      ...attemptLines(attempts, selected, width, Math.floor(height / 4)),
      `  ${stepTimes(selected)}`,
      '',
    ];
    const explained = findings.slice(0, MAX_FINDINGS).flatMap((finding) => ['', ...explanation(finding, width)]);
    const { lines, position } = scrolled(ui, [...exchange(selected, width), ...explained], height - top.length);
    return { lines: [...top, ...lines], position };
  },

  move({ operation }, rows) {
    if (!operation) return;
    const { attempts, selected } = operation;
    operation.selected = attempts[moveIndex(attempts.indexOf(selected), rows, attempts.length)] ?? selected;
  },

  scrollPages,
};

function title(attempts: Attempt[], findings: Finding[], width: number): string {
  const operations = operationsOf(attempts);
  const { transactionId, key, requestId } = attempts[0] as Attempt;
  const own = cut(visibleEnds(transactionId ?? key ?? requestId), Math.floor(width / 4), 'middle');
  const name = operations.length > 1 ? counted(operations.length, 'operation') : `Operation ${own}`;
  const units = unitsOf(attempts);
  const mistakes = new Set(findings.map((finding) => paintSeverity(finding)(finding.mistake)));
  const tally = `${counted(attempts.length, 'attempt')}, ${counted(units, 'unit')}`;
  return [style.strong(name), tally, ...mistakes].join('  ');
}

/** Several charges get a line of their own, since retries between them may push one out of the table. */
function charges(attempts: Attempt[]): string[] {
  const billed = attempts.filter(({ units }) => units > 0);
  if (billed.length < 2) return [];
  const named = billed.slice(0, MAX_CHARGES).map((attempt) => {
    const name = visibleEnds(attempt.key ?? attempt.transactionId ?? attempt.requestId);
    return `${cut(name, 11, 'middle')} (${describeClientSaw(attempt)})`;
  });
  return [
    `${style.notable(`Billed ${billed.length === 2 ? 'twice' : `${billed.length} times`}:`)} ${named.join(', ')}`,
  ];
}

/** The attempts around the selected one, each with its bar. */
function attemptLines(attempts: Attempt[], selected: Attempt, width: number, room: number): string[] {
  const { key, clientSaw, noryoDid, units, fault } = ATTEMPT_COLUMNS;
  const startMs = attempts[0]?.arrivedMs ?? 0;
  const columns: Column<Attempt>[] = [
    { heading: 'at', text: ({ arrivedMs }) => `+${formatDuration(arrivedMs - startMs)}` },
    key,
    clientSaw,
    noryoDid,
    units,
    { ...fault, isOptional: true },
  ];
  const shown = around(attempts, attempts.indexOf(selected), room);
  const tableRoom = width - Math.max(MIN_BAR_WIDTH, Math.floor(width / 4));
  const lines = table(columns, shown, tableRoom, selected);
  const tableWidth = 2 + Math.max(...lines.map(widthOf));
  const { bars, spanMs } = waterfall(shown, width - tableWidth);
  const axis = style.quiet(leftAndRight('├', `${formatDuration(spanMs)} ┤`, width - tableWidth));
  return [axis, ...bars].map((bar, row) => pad(lines[row] ?? '', tableWidth) + bar);
}
