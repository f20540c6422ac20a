import { counted } from '../../base/common/phrases.ts';
import { formatDuration } from '../../base/time/duration.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { describeClientSaw, describeNoryoDid, unseenResult } from '../../simulator/journal/describe.ts';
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
  // With little room, the bodies stay on as few lines as they came in, so that both are in view.
  const isNarrow = width < WIDTH_FOR_COLUMNS;
  const layOut = (body: string): string => (isNarrow || body.length > MAX_SHOWN_LENGTH ? body : indentJson(body));
  const parts = [request, clientSaw, noryoDid].map((part) => part(attempt, layOut));
  if (isNarrow) return [...parts, headers(attempt)].flatMap((part) => fitted(part, width));
  const columnWidth = Math.floor(width / parts.length);
  const columns = parts.map((part) => fitted(part, columnWidth - GAP));
  columns[0]?.push(...fitted(headers(attempt), columnWidth - GAP));
  return sideBySide(columns, columnWidth);
}

type Part = [heading: string, ...lines: string[]];

type LayOut = (body: string) => string;

function request({ clockMs, requestId, body }: Attempt, layOut: LayOut): Part {
  return [`${style.strong('Request')} ${requestId} at ${clockTime(clockMs)}`, layOut(body)];
}

function headers({ path, key, workspace, environment, headers }: Attempt): Part {
  return [
    style.strong('Headers'),
    `POST ${path} (${environment}, workspace ${workspace})`,
    key === null ? 'No Idempotency-Key' : `idempotency-key: ${key}`,
    ...Object.entries(headers).flatMap(([name, value]) => (name === 'idempotency-key' ? [] : `${name}: ${value}`)),
  ];
}

function clientSaw(attempt: Attempt, layOut: LayOut): Part {
  const { retryAfterMs, replayed, body = '' } = attempt.clientSaw ?? {};
  return [
    `${style.strong('Client saw')} ${paintClientSaw(attempt)(describeClientSaw(attempt))}`,
    retryAfterMs ? `Retry-After: ${formatDuration(retryAfterMs)}` : '',
    replayed ? 'Noryo-Idempotency-Replayed: true' : '',
    layOut(body),
  ];
}

function noryoDid(attempt: Attempt, layOut: LayOut): Part {
  const { units, faults, noryoDid: did } = attempt;
  const unseen = unseenResult(attempt);
  return [
    `${style.strong('Noryo did')} ${paintNoryoDid(attempt)(describeNoryoDid(attempt))}, ${units > 0 ? `billed ${counted(units, 'unit')}` : 'not billed'}`,
    faults.length > 0 ? `Fault: ${faults.join(', ')}` : '',
    did?.detail ?? '',
    unseen && 'The result, which the client has not received:',
    layOut(unseen),
  ];
}

function fitted([heading, ...texts]: Part, width: number): string[] {
  const lines = texts.filter(Boolean).flatMap((text) => {
    const rest = text.length - MAX_SHOWN_LENGTH;
    const shown = text.slice(0, MAX_SHOWN_LENGTH).trimEnd().split(/\r?\n/);
    return [...shown.map(visible), ...(rest > 0 ? [`… and ${counted(rest, 'more character')}`] : [])];
  });
  return [...wrap(heading, width), ...lines.flatMap((line) => wrapJson(line, width - 2)).map((line) => `  ${line}`)];
}
