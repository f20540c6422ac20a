import { counted } from '../../common/phrases.ts';
import type { Attempt } from '../../journal/attempt.ts';
import { describeClientSaw, describeNoryoDid, unseenResult } from '../../journal/describe.ts';
import { formatDuration } from '../../time/duration.ts';
import { indentJson } from '../indent-json.ts';
import { style } from '../style.ts';
import { sideBySide, visible, wrap, wrapJson } from '../text.ts';
import { paintClientSaw, paintNoryoDid } from './attempt-columns.ts';
import { clockTime } from './clock-time.ts';

const WIDTH_FOR_COLUMNS = 140;
const GAP = 3;
/** A body may be a megabyte, and is laid out for each frame. */
const MAX_SHOWN_LENGTH = 3000;

/** One attempt in full: the request, what came back, and what Noryo made of it. */
export function exchange(attempt: Attempt, width: number): string[] {
  const parts = [request, clientSaw, noryoDid];
  if (width < WIDTH_FOR_COLUMNS) return parts.flatMap((part) => fitted(part(attempt), width));
  const columnWidth = Math.floor(width / parts.length);
  const columns = parts.map((part) => fitted(part(attempt), columnWidth - GAP));
  return sideBySide(columns, columnWidth);
}

type Part = [heading: string, ...lines: string[]];

function request({ clockMs, requestId, path, key, workspace, environment, headers, body }: Attempt): Part {
  return [
    `${style.strong('Request')} ${requestId} at ${clockTime(clockMs)}`,
    `POST ${path} (${environment}, workspace ${workspace})`,
    key === null ? 'No Idempotency-Key' : `idempotency-key: ${key}`,
    ...Object.entries(headers).flatMap(([name, value]) => (name === 'idempotency-key' ? [] : `${name}: ${value}`)),
    laidOut(body),
  ];
}

function clientSaw(attempt: Attempt): Part {
  const { retryAfterMs, replayed, body = '' } = attempt.clientSaw ?? {};
  return [
    `${style.strong('Client saw')} ${paintClientSaw(attempt)(describeClientSaw(attempt))}`,
    retryAfterMs ? `Retry-After: ${formatDuration(retryAfterMs)}` : '',
    replayed ? 'Noryo-Idempotency-Replayed: true' : '',
    laidOut(body),
  ];
}

function noryoDid(attempt: Attempt): Part {
  const { units, faults, noryoDid: did } = attempt;
  const unseen = unseenResult(attempt);
  return [
    `${style.strong('Noryo did')} ${paintNoryoDid(attempt)(describeNoryoDid(attempt))}, ${units > 0 ? `billed ${counted(units, 'unit')}` : 'not billed'}`,
    faults.length > 0 ? `Fault: ${faults.join(', ')}` : '',
    did?.detail ?? '',
    unseen && 'The result, which the client has not received:',
    laidOut(unseen),
  ];
}

function laidOut(body: string): string {
  return body.length > MAX_SHOWN_LENGTH ? body : indentJson(body);
}

function fitted([heading, ...texts]: Part, width: number): string[] {
  const lines = texts.filter(Boolean).flatMap((text) => {
    const rest = text.length - MAX_SHOWN_LENGTH;
    const shown = text.slice(0, MAX_SHOWN_LENGTH).trimEnd().split(/\r?\n/);
    return [...shown.map(visible), ...(rest > 0 ? [`… and ${counted(rest, 'more character')}`] : [])];
  });
  return [...wrap(heading, width), ...lines.flatMap((line) => wrapJson(line, width - 2)).map((line) => `  ${line}`)];
}
