import { mostTelling } from '../../simulator/journal/printed.ts';
import { originMs, timeOf } from '../../simulator/journal/timeline.ts';
import type { Rerun, TrialRecord } from '../run.ts';
import { MARKS } from '../run-report.ts';
import { type Content, type Html, html } from './html.ts';

const MAX_PRINTED = 200;

/** A mark and a word, so that colour is never the only sign. */
export function badge(kind: keyof typeof MARKS): Html {
  return html`<span class="badge ${kind}"><span aria-hidden="true">${MARKS[kind]}</span> ${kind}</span>`;
}

export function commandBlock(rerun: Rerun | null): Content {
  return (
    rerun &&
    html`<div class="command"><b>To run it again: <span class="quiet">${rerun.hint}</span></b><code>${rerun.flags}</code><button type="button" data-copy>Copy</button></div>`
  );
}

/** What the processes printed, each line with its time from the first call. */
export function outputBlock({ printed, attempts, events }: TrialRecord): Content {
  const startMs = originMs(attempts, events);
  const shown = mostTelling(printed, MAX_PRINTED);
  const width = Math.max(0, ...shown.map(({ name }) => name.length));
  const lines = shown.map(
    ({ atMs, name, text }) => `${timeOf({ atMs: atMs - startMs }).padStart(7)}  ${name.padEnd(width)} │ ${text}`,
  );
  const part = shown.length < printed.length && ` (${shown.length} of ${printed.length} lines)`;
  return (
    lines.length > 0 &&
    html`<details class="output"><summary>What each process printed${part}</summary><pre>${lines.join('\n')}</pre></details>`
  );
}
