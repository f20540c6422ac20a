import { formatDuration } from '../../base/time/duration.ts';
import type { Attempt, Stray } from '../../simulator/journal/attempt.ts';
import { describeStray } from '../../simulator/journal/describe.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { listEntries } from '../entries.ts';
import { nothingMatches } from '../filter.ts';
import { pauseBefore } from '../pauses.ts';
import { type Paint, style } from '../style.ts';
import { around, type Column, marked, moveIndex, positionIn, table } from '../table.ts';
import { cut, visibleEnds } from '../text.ts';
import { isAttempt, type Size, type Ui, type View } from '../ui.ts';
import { ATTEMPT_COLUMNS } from './attempt-columns.ts';
import { clockTime } from './clock-time.ts';
import { curlCommand, isByHand, welcome } from './curl.ts';

const MARKS = { error: '✗', warning: '!', none: '' };

export const attemptsView: View = {
  draw(ui, size) {
    const { entries, selected, dropped, attempts: all } = listEntries(ui);
    if (entries.length === 0) {
      return { lines: ui.filter ? nothingMatches(ui.filter) : welcome(ui, size) };
    }
    const shown = around(entries, selected, size.height - 1);
    const attempts = shown.filter(isAttempt);
    const columns = columnsFor(ui, attempts, all);
    const [headings = '', ...attemptLines] = table(columns, attempts, size.width, entries[selected] as Attempt);
    const lines = shown.map((entry) =>
      isAttempt(entry) ? (attemptLines.shift() as string) : marked(strayLine(entry), entry === entries[selected]),
    );
    const position = [
      ui.paused ? 'paused, G follows' : 'following',
      positionIn(selected, entries.length),
      ...(dropped > 0 ? [`${dropped.toLocaleString('en')} dropped`] : []),
    ];
    const list = [headings, ...lines, ...(lines.length + 3 <= size.height ? mistakesLines(ui, size) : [])];
    return {
      lines: all.every((attempt) => isByHand(ui, attempt)) ? withCurlBelow(list, ui, size) : list,
      position: position.join(' · '),
    };
  },

  move(ui, rows) {
    const { entries, selected } = listEntries(ui);
    const index = moveIndex(selected, rows, entries.length);
    const entry = entries[index];
    ui.paused = !entry || (rows > 0 && index === entries.length - 1) ? null : { entry, entries };
  },
};

function columnsFor({ controls, marks }: Ui, shown: Attempt[], all: Attempt[]): Column<Attempt>[] {
  const { workspace, key, transaction, clientSaw, noryoDid, units, fault, requestId } = ATTEMPT_COLUMNS;
  const hasManyWorkspaces = controls.workspace === ALL && controls.workspaceNames().length > 1;
  const hasIds = shown.some(({ transactionId }) => transactionId !== null);
  const markOf = ({ requestId }: Attempt): string => MARKS[marks.get(requestId) ?? 'none'];
  const paintMark = (attempt: Attempt): Paint => (markOf(attempt) ? style.bad : style.plain);
  return [
    { heading: 'time', text: ({ clockMs }) => clockTime(clockMs), isOptional: true, shownFrom: 100 },
    { heading: 'descriptor', text: descriptorOf, reserve: 10, min: 10 },
    ...(hasManyWorkspaces ? [workspace] : []),
    ...(hasIds ? [{ ...key, isOptional: true }, transaction] : [key]),
    { heading: 'pause', text: (attempt) => pauseBefore(attempt, all), paint: () => style.pending },
    clientSaw,
    noryoDid,
    { ...units, text: (attempt) => `${units.text(attempt)} ${markOf(attempt)}`, paint: paintMark },
    { ...fault, reserve: 9, min: 9 },
    { heading: 'took', text: took, reserve: 5, isOptional: true, shownFrom: 130 },
    { ...requestId, shownFrom: 150 },
  ];
}

/** A narrow screen may have no room for the key that a mark is about, so the mistakes are named. */
function mistakesLines({ findings }: Ui, { width }: Size): string[] {
  const names = [...new Set(findings.map(({ mistake, severity }) => `${MARKS[severity]} ${mistake}`))].join('  ');
  return names ? ['', `  ${style.bad(cut(names, width - 22))}  ${style.key('3')} shows the fix`] : [];
}

function descriptorOf({ route, descriptor }: Attempt): string {
  return route === 'refresh' ? `refresh ${descriptor ?? ''}` : (descriptor ?? '-');
}

function took({ clientSaw }: Attempt): string {
  return clientSaw ? formatDuration(Math.max(1, clientSaw.afterMs)) : '';
}

function strayLine(stray: Stray): string {
  return `${clockTime(stray.time)}  ${style.bad('no attempt:')} ${visibleEnds(describeStray(stray))}`;
}

/** Shows the curl command under the list while there is room, since the user retries by running it again. */
function withCurlBelow(lines: string[], ui: Ui, { height }: Size): string[] {
  const hint = [style.quiet('From another terminal (the same command again is a retry):'), ...curlCommand(ui)];
  const blanks = height - lines.length - hint.length;
  return blanks < 2 || ui.filter || ui.dialog ? lines : [...lines, ...Array(blanks).fill(''), ...hint];
}
