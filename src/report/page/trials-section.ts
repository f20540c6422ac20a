import { counted, shortened } from '../../base/common/phrases.ts';
import { formatDuration } from '../../base/time/duration.ts';
import { wasteOf } from '../../judge/findings/finding.ts';
import type { Search, TrialRecord } from '../run.ts';
import { mistakesOf, type RunReport, searchSentences } from '../run-report.ts';
import { diagram } from './diagram.ts';
import { type Html, html } from './html.ts';
import { badge, commandBlock, outputBlock } from './parts.ts';

const MAX_CALLS = 5;
const MAX_SEQUENCES = 500;
const MAX_SEQUENCE_LENGTH = 400;

export function trialsSection({ trials, skipped, untried, search }: RunReport): Html {
  const skips = skipped.map(
    ({ name, reason }) =>
      html`<div class="trial" data-filtered="${name}"><div class="skip">${badge('skipped')}<b>${name}</b><span class="about quiet">${reason}</span></div></div>`,
  );
  const gaps = untried.map(({ what, how }) => html`<li>${what}: <code>${how}</code></li>`);
  return html`<section id="trials">
    <h2>Trials</h2>
    <p class="quiet">Each trial runs the client against a fresh simulator that, in all but the first, fails in one way. The figures at the top are the sum of all trials.</p>
    <div class="card">${trials.map(trialRow)}${skips}</div>
    ${search && searchPart(search)}
    ${gaps.length > 0 && html`<h4>Not tried</h4><ul class="quiet">${gaps}</ul>`}
  </section>`;
}

function searchPart(search: Search): Html {
  const { sequences } = search;
  const shown = sequences.slice(0, MAX_SEQUENCES);
  const items = shown.map(
    ({ name, faults, verdict }) =>
      html`<li>${badge(verdict)} ${name}: <code>${shortened(faults, MAX_SEQUENCE_LENGTH)}</code></li>`,
  );
  return html`<h4>What was searched</h4>${searchSentences(search).map((sentence) => html`<p>${sentence}</p>`)}
    ${shown.length > 0 && html`<details><summary>${shown.length < sequences.length ? `The first ${shown.length}` : 'The'} sequences</summary><ul>${items}</ul></details>`}`;
}

function trialRow(trial: TrialRecord): Html {
  const { name, attempts, units, durationMs, findings } = trial;
  const wasted = wasteOf([trial]);
  const firstHit = attempts.findIndex(({ faults }) => faults.length > 0);
  const calls = attempts.slice(Math.max(0, firstHit)).slice(0, MAX_CALLS);
  const wastedIds = [...findings, ...trial.waived].flatMap(({ wastedRequestIds }) => wastedRequestIds);
  return html`<details class="trial" data-filtered="${name}">
    <summary>
      ${badge(trial.verdict)}<b>${name}</b><span class="about">${mistakesOf(trial)}${findings.length > 0 && ':'} <span class="quiet">${trial.about}</span></span>
      ${wasted > 0 && html`<span class="cost">${wasted} wasted</span>`}
      <span class="quiet">${counted(attempts.length, 'call')} · ${counted(units, 'unit')} · ${formatDuration(durationMs ?? 0)}</span>
    </summary>
    <div class="inside">
      ${diagram(calls, trial, wastedIds)}
      <p>${calls.length < attempts.length && `Drawn: ${calls.length} of ${attempts.length} calls. `}<button type="button" data-filter="trial:${name?.includes(' ') ? `"${name}"` : name}">List this trial's calls</button></p>
      ${commandBlock(trial.rerun)}${outputBlock(trial)}
    </div>
  </details>`;
}
