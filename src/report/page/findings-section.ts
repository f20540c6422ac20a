import { counted } from '../../base/common/phrases.ts';
import { type Finding, wastedUnitsOf } from '../../judge/findings/finding.ts';
import { storedTable } from '../../judge/findings/stored-beside-given.ts';
import { WORDINGS } from '../../judge/words/list.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { TrialRecord } from '../run.ts';
import type { RunReport } from '../run-report.ts';
import { callsToDraw } from './calls-to-draw.ts';
import { diagram } from './diagram.ts';
import { type Content, type Html, html } from './html.ts';
import { badge, commandBlock, outputBlock } from './parts.ts';

/** Shared among the mistakes. With the bounds on a drawing, it keeps the page small. */
export const MAX_DRAWN = 120;

/** A card for each mistake, with its findings inside. The first is open. */
export function findingsSection({ mistakes: groups, trials, trialOf }: RunReport): Html {
  const attempts = new Map(trials.flatMap((trial) => trial.attempts.map((attempt) => [attempt.requestId, attempt])));
  const isShared =
    groups.reduce((sum, { units }) => sum + units, 0) > wastedUnitsOf(groups.flatMap(({ findings }) => findings));
  const most = Math.ceil(MAX_DRAWN / groups.length);
  const attemptsOf = ({ requestIds }: Finding): Attempt[] => requestIds.flatMap((id) => attempts.get(id) ?? []);
  const body = (finding: Finding, isFirst = false): Html =>
    findingBody(finding, trialOf(finding), attemptsOf(finding), isFirst);

  const cards = groups.map(({ mistake, severity, units, facts, findings }, index) => {
    const [first, ...others] = findings;
    const rows = facts.find(({ label }) => label === 'rows')?.text;
    const undrawn = findings.length - most;
    const folded = others.slice(0, most - 1).map(
      (finding) => html`<details class="other" data-trial="${trialOf(finding).name}">
        <summary>${trialOf(finding).name && html`<b>${trialOf(finding).name}</b> `}${finding.severity !== severity && badge(finding.severity)} ${finding.message}${finding.units > 0 && html` <span class="cost">${counted(finding.units, 'unit')}</span>`}</summary>
        ${body(finding)}
      </details>`,
    );
    return html`<details class="card ${severity}" id="${mistake}" data-filtered="${mistake}" ${index === 0 && 'open'}>
      <summary>
        ${badge(severity)}<h3>${mistake}</h3>
        <span class="about">${WORDINGS[mistake].summary}</span>
        <span class="quiet">${counted(findings.length, 'finding')}</span>
        ${units > 0 && html`<span class="cost">${counted(units, 'unit')} wasted</span>`}
      </summary>
      <div data-trial="${trialOf(first).name}">${body(first, true)}</div>
      <footer>
        ${rows && html`<p><b>Rows affected:</b> ${rows}${/ #\d+"/.test(rows) && html` <span class="quiet">Equal purchases are numbered, in the order in which they are sent when nothing fails.</span>`}</p>`}
        ${others.length > 0 && html`<h4>${others.length} more like it</h4>`}${folded}
        <p>${undrawn > 0 && `The last ${undrawn} are not drawn. `}<button type="button" data-filter="mistake:${mistake}">List every call with this mistake</button></p>
      </footer>
    </details>`;
  });
  return html`<section id="findings"><h2>Findings</h2>${isShared && html`<p class="quiet">One wasted unit can show under several mistakes. The total counts it once.</p>`}${cards}</section>`;
}

function findingBody(finding: Finding, trial: TrialRecord, attempts: Attempt[], isFirst: boolean): Html {
  const { message, cause, fix, rule, requestIds, wastedRequestIds } = finding;
  const calls = callsToDraw(finding, attempts);
  return html`<div class="finding">
    <div>
      <h4>What happened${trial.name && html`, in the trial <code>${trial.name}</code>`}</h4>
      ${trial.about && html`<p class="quiet">${trial.about}</p>`}
      <p class="story">${message}</p>
      ${storedBlock(storedTable(finding))}
      ${cause && html`<h4>Why</h4><p>${cause}</p>`}
      <div class="fix"><h4>What to change</h4><p>${fix}</p></div>
      <p class="quiet">Rule ${rule.id}, ${rule.basis === 'documented' ? 'documented by Noryo' : 'assumed by the simulator'}: ${rule.text}</p>
    </div>
    <div>
      ${diagram(calls, trial, wastedRequestIds)}
      ${calls.length < requestIds.length && html`<p class="quiet">Drawn: ${calls.length} of this finding's ${requestIds.length} calls.</p>`}
    </div>
    <div class="wide">${commandBlock(trial.rerun)}${isFirst && outputBlock(trial)}</div>
  </div>`;
}

function storedBlock(table: string[][]): Content {
  const cell = (text: string, row: number, column: number): Html =>
    html`<span role="${row === 0 ? 'columnheader' : column === 0 ? 'rowheader' : 'cell'}">${text}</span>`;
  const rows = table.map(
    (cells, row) => html`<div role="row">${cells.map((text, column) => cell(text, row, column))}</div>`,
  );
  return (
    rows.length > 0 &&
    html`<div class="stored" role="table" aria-label="What is stored, and what Noryo gave">${rows}</div>`
  );
}
