import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packagePath, packageVersion } from '../../package-root.ts';
import { labelOf, MARKS, type Remark, type RunReport } from '../run-report.ts';
import { packAttempts } from './attempt-data.ts';
import { findingsSection } from './findings-section.ts';
import { Html, html } from './html.ts';
import { trialsSection } from './trials-section.ts';

const HEADLINES = { pass: 'Pass', fail: 'Fail', inconclusive: 'Inconclusive' };
const COLUMNS = ['Call', 'Descriptor', 'Key', 'Transaction id', 'Client saw', 'Noryo did', 'Units'];

/** One HTML file that asks for nothing else. */
export function htmlOf(report: RunReport): string {
  const { title, subject, verdict, isComplete, trials, skipped, mistakes } = report;
  const hasTrials = skipped.length > 0 || trials.some(({ name }) => name !== null);
  const sections = html`${mistakes.length > 0 && findingsSection(report)}${hasTrials && trialsSection(report)}`;
  const drawnIds = new Set([...sections.markup.matchAll(/data-attempt="(\w+)"/g)].map(([, id]) => id as string));
  const { packed, count } = packAttempts(trials, drawnIds);
  const total = trials.reduce((sum, { attemptCount }) => sum + attemptCount, 0);
  const [style, script] = [asset('page.css'), asset('page.js')];
  const scriptHash = createHash('sha256').update(script.markup).digest('base64');

  const page = html`<!doctype html>
  <html lang="en"><head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${HEADLINES[verdict]}${!isComplete && ', incomplete'}: ${title}${subject && `, ${subject}`}</title>
    <style>${style}</style>
  </head><body>
    ${header(report, total)}
    <nav aria-label="Sections">
      ${mistakes.length > 0 && html`<a href="#findings">Findings</a>`}${hasTrials && html`<a href="#trials">Trials</a>`}<a href="#calls">Calls</a>
      <input type="search" id="filter" aria-label="Filter" placeholder="Filter by row, key, trial or mistake  ( / )" title="Words that must all appear. &quot;Quotes&quot; match a whole value, and !word leaves out.">
      <span id="count" role="status"></span>
    </nav>
    <main>
      <p id="nothing" hidden>Nothing matches the filter. Clear it, or paste one key, id or descriptor.</p>
      ${sections}
      <section id="calls">
        <h2>Calls</h2>
        ${count < total && html`<p class="quiet">The page holds ${count} of the ${total}, those with findings first.</p>`}
        <noscript>The list of calls, and their requests and responses, need JavaScript.</noscript>
        <div class="card scrolls"><table><thead><tr>${COLUMNS.map((name) => html`<th>${name}</th>`)}</tr></thead><tbody></tbody></table></div>
        <button type="button" id="more" hidden>Show more</button>
      </section>
      <p class="quiet">Written by noryo-sim ${packageVersion()} on ${new Date().toUTCString()}. It is an unofficial simulator, and nothing here was really billed.</p>
    </main>
    <dialog aria-labelledby="call-title"><form method="dialog"><h2 id="call-title">Call</h2><button type="submit">Close</button></form><div id="call"></div></dialog>
    <script type="application/gzip" id="attempts">${new Html(packed)}</script>
    <script type="module">${script}</script>
  </body></html>`;
  return `${page.markup}\n`;
}

function header(report: RunReport, callCount: number): Html {
  const { title, subject, summary, verdict, trials, skipFlag, wastedUnits: wasted } = report;
  const remark = (one: Remark): Html => html`<p class="remark"><b>${labelOf(one)}:</b> ${one.text}</p>`;
  const billed = trials.reduce((sum, { units }) => sum + units, 0);
  const figure = (count: number, noun: string, rest = '', look = ''): Html =>
    html`<p class="${look}"><b>${count.toLocaleString('en')}</b> ${noun}${count !== 1 && 's'}${rest}</p>`;
  return html`<header class="${verdict}">
    ${report.warnings.map(remark)}
    <div>
      <p class="quiet">${title}${subject && html` · <code>${subject}</code>`}</p>
      <h1><span aria-hidden="true">${MARKS[verdict]}</span> ${HEADLINES[verdict]}</h1>
      <p>${summary}</p>
    </div>
    <div>
      <div class="figures">${figure(wasted, 'unit', ' wasted', wasted > 0 ? 'wasted' : '')}${figure(billed, 'unit', ' billed')}${figure(callCount, 'call')}</div>
      <p class="quiet">Noryo bills a unit for each result. One that is billed twice, or never used, is wasted.</p>
    </div>
    ${report.remarks.map(remark)}
    ${skipFlag && html`<p class="remark"><b>To accept what proved nothing:</b> ${skipFlag}</p>`}
  </header>`;
}

/** A browser hashes a script after it has made each line end a line feed. */
function asset(name: string): Html {
  return new Html(readFileSync(packagePath(`assets/${name}`), 'utf8').replaceAll('\r\n', '\n'));
}
