import { wastedUnitsOf } from '../../findings/finding.ts';
import { groupFindings } from '../../findings/finding-groups.ts';
import { counted } from '../../findings/phrases.ts';
import { describeUnits } from '../../journal/describe.ts';
import { formatDuration } from '../../time/duration.ts';
import { outcomeOf, type RunRecord, type TrialRecord } from '../run-record.ts';
import { diagram } from './diagram.ts';
import { type Html, html } from './html.ts';
import { badge, commandBlock, outputBlock } from './parts.ts';

const MAX_CALLS = 5;

export function trialsSection({ trials, skipped, untried }: RunRecord): Html {
  const skips = skipped.map(
    ({ name, reason }) =>
      html`<div class="trial" data-filtered="${name}"><div class="skip">${badge('skipped')}<b>${name}</b><span class="about quiet">${reason}</span></div></div>`,
  );
  const gaps = untried.map(({ what, how }) => html`<li>${what}: <code>${how}</code></li>`);
  return html`<section id="trials">
    <h2>Trials</h2>
    <p class="quiet">Each trial runs the client against a fresh simulator that fails in one way.</p>
    <div class="card">${trials.map(trialRow)}${skips}</div>
    ${gaps.length > 0 && html`<h4>Not tried</h4><ul class="quiet">${gaps}</ul>`}
  </section>`;
}

function trialRow(trial: TrialRecord): Html {
  const { name, attempts, units, durationMs, findings } = trial;
  const wasted = wastedUnitsOf(findings);
  const mistakes = groupFindings(findings).map(({ harm }) => harm);
  const firstHit = attempts.findIndex(({ faults }) => faults.length > 0);
  const calls = attempts.slice(Math.max(0, firstHit)).slice(0, MAX_CALLS);
  const wastedIds = findings.flatMap(({ wastedRequestIds }) => wastedRequestIds);
  return html`<details class="trial" data-filtered="${name}">
    <summary>
      ${badge(outcomeOf(trial))}<b>${name}</b><span class="about">${mistakes.join(', ')}</span>
      ${wasted > 0 && html`<span class="cost">${wasted} wasted</span>`}
      <span class="quiet">${counted(attempts.length, 'call')} · ${describeUnits(units)} · ${formatDuration(durationMs ?? 0)}</span>
    </summary>
    <div class="inside">
      ${diagram(calls, trial, wastedIds)}
      <p>${calls.length < attempts.length && `Drawn: ${calls.length} of ${attempts.length} calls. `}<button type="button" data-filter="${name}">List this trial's calls</button></p>
      ${commandBlock(trial.rerun)}${outputBlock(trial)}
    </div>
  </details>`;
}
