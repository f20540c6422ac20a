import { type Content, type Html, html } from './html.ts';

export const MARKS = { pass: '✓', fail: '✗', inconclusive: '?', error: '✗', warning: '!', skipped: '–', unjudged: '–' };

/** A mark and a word, so that colour is never the only sign. */
export function badge(kind: keyof typeof MARKS): Html {
  return html`<span class="badge ${kind}"><span aria-hidden="true">${MARKS[kind]}</span> ${kind}</span>`;
}

export function commandBlock(command: string | null): Content {
  return (
    command &&
    html`<div class="command"><b>Run it again</b><code>${command}</code><button type="button" data-copy>Copy</button></div>`
  );
}

export function outputBlock(lines: string[]): Content {
  return (
    lines.length > 0 &&
    html`<details class="output"><summary>What the client printed last</summary><pre>${lines.join('\n')}</pre></details>`
  );
}
