import type { Attempt } from '../../journal/attempt.ts';
import { describeClientSaw, describeNoryoDid, describeUnits, timeOfDay } from '../../journal/describe.ts';
import { formatDuration } from '../../time/duration.ts';
import { style } from '../style.ts';
import { counted, sideBySide, visible, wrap, wrapJson } from '../text.ts';
import { paintClientSaw, paintNoryoDid } from './attempt-columns.ts';

const WIDTH_FOR_COLUMNS = 140;
const GAP = 3;
/** A body may be a megabyte, and is laid out for each frame. */
const MAX_SHOWN_LENGTH = 3000;

/** One attempt in full: the request, what came back, and what Noryo made of it. */
export function exchange(attempt: Attempt, width: number): string[] {
  const parts = [request, clientSaw, noryoDid];
  if (width < WIDTH_FOR_COLUMNS) return parts.flatMap((part) => fitted(part(attempt, false), width));
  const columnWidth = Math.floor(width / parts.length);
  const columns = parts.map((part) => fitted(part(attempt, true), columnWidth - GAP));
  return sideBySide(columns, columnWidth);
}

type Part = [heading: string, ...lines: string[]];

function request({ time, requestId, path, key, workspace, environment, body }: Attempt): Part {
  return [
    `${style.strong('Request')} ${requestId} at ${timeOfDay(time)}`,
    `POST ${path} (${environment}, workspace ${workspace})`,
    key === null ? 'No Idempotency-Key' : `Idempotency-Key: ${key}`,
    body,
  ];
}

function clientSaw(attempt: Attempt, indentsJson: boolean): Part {
  const { retryAfterMs, replayed, body = '' } = attempt.clientSaw ?? {};
  return [
    `${style.strong('Client saw')} ${paintClientSaw(attempt)(describeClientSaw(attempt))}`,
    retryAfterMs ? `Retry-After: ${formatDuration(retryAfterMs)}` : '',
    replayed ? 'Noryo-Idempotency-Replayed: true' : '',
    indentsJson && body.endsWith('}') && attempt.clientSaw?.outcome === 'answer' ? indented(body) : body,
  ];
}

function noryoDid(attempt: Attempt, indentsJson: boolean): Part {
  const { units, faults, clientSaw, noryoDid: did } = attempt;
  const response = did?.response ?? '';
  const unseen = response === clientSaw?.body ? '' : response;
  return [
    `${style.strong('Noryo did')} ${paintNoryoDid(attempt)(describeNoryoDid(attempt))}, ${units > 0 ? `billed ${describeUnits(units)}` : 'not billed'}`,
    faults.length > 0 ? `Fault: ${faults.join(', ')}` : '',
    did?.detail ?? '',
    unseen && 'The result, which the client has not received:',
    indentsJson && unseen ? indented(unseen) : unseen,
  ];
}

/** Only for the simulator's own answers. A request is shown as it was sent. */
function indented(json: string): string {
  return JSON.stringify(JSON.parse(json), null, 2);
}

function fitted([heading, ...texts]: Part, width: number): string[] {
  const lines = texts.filter(Boolean).flatMap((text) => {
    const rest = text.length - MAX_SHOWN_LENGTH;
    const shown = text.slice(0, MAX_SHOWN_LENGTH).trimEnd().split(/\r?\n/);
    return [...shown.map(visible), ...(rest > 0 ? [`… and ${counted(rest, 'more character')}`] : [])];
  });
  return [...wrap(heading, width), ...lines.flatMap((line) => wrapJson(line, width - 2)).map((line) => `  ${line}`)];
}
