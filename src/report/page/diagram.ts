import { counted } from '../../base/common/phrases.ts';
import { formatDuration } from '../../base/time/duration.ts';
import { gotResult } from '../../judge/what-client-knew.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { describeClientSaw, describeNoryoDid } from '../../simulator/journal/describe.ts';
import { mostTelling, type PrintedLine } from '../../simulator/journal/printed.ts';
import { originMs, shortIdentifier, type TimelineEvent } from '../../simulator/journal/timeline.ts';
import type { TrialRecord } from '../run.ts';
import { type Content, type Html, html } from './html.ts';
import { type ClientProcess, possibleSenders, processesOf } from './processes.ts';

const MAX_EVENTS = 12;
const MAX_PRINTED = 10;
/** What is printed this soon after the last thing drawn is likely to be about it. */
const AFTERMATH_MS = 1000;
const MAX_DESCRIPTOR_LENGTH = 40;
const MAX_IDENTIFIER_LENGTH = 16;

/** One row of the drawing. */
interface Step {
  atMs: number;
  /** The classes that draw it. */
  look: string;
  /** The processes whose lanes it touches. It has several if we do not know which one made the call. */
  owners: ClientProcess[];
  label?: Content;
  /** Beside Noryo's lane. */
  atNoryo?: Content;
}

/** A sequence diagram, with time running down: a lane for each client process, and one for Noryo. */
export function diagram(calls: Attempt[], { events, printed }: TrialRecord, wastedIds: readonly string[]): Html {
  const processes = processesOf(events);
  const callSteps = calls.flatMap((call, index) =>
    stepsOf(call, index + 1, possibleSenders(processes, call), wastedIds.includes(call.requestId)),
  );
  const startMs = originMs(calls, events);
  const drawn = [...callSteps, ...eventSteps(events, processes, startMs)];
  if (drawn.length === 0) return html`<p class="quiet">No call arrived.</p>`;
  const endMs = Math.max(...drawn.map(({ atMs }) => atMs)) + AFTERMATH_MS;
  const said = mostTelling(
    printed.filter(({ atMs }) => startMs <= atMs && atMs <= endMs),
    MAX_PRINTED,
  );
  const steps = [...drawn, ...said.map(printedStep)].sort((one, other) => one.atMs - other.atMs);
  const lanes = processes.filter((process) => steps.some(({ owners }) => owners.includes(process)));

  const row = ({ atMs, look, owners, label, atNoryo }: Step): Html => {
    const places = owners.length > 0 ? owners.map((owner) => lanes.indexOf(owner)) : [0];
    const lifelines = lanes.map(
      (lane, place) =>
        lane.startMs <= atMs &&
        atMs <= lane.endMs &&
        html`<i class="${isPaused(lane, atMs) && 'paused'}" style="--lane:${place}"></i>`,
    );
    return html`<li class="${look}${owners.length > 1 && ' either'}${isDown(events, atMs) && ' down'}" style="--from:${Math.min(...places)};--to:${Math.max(...places)}">
      <time>${atMs < startMs ? '−' : '+'}${formatDuration(Math.abs(atMs - startMs))}</time>
      <div class="track">${lifelines}${label && html`<div class="line"><span>${label}</span></div>`}</div>
      <div class="at-noryo">${atNoryo}</div>
    </li>`;
  };
  const isUnsure = callSteps.some(({ owners }) => owners.length > 1);
  return html`<figure class="diagram" style="--lanes:${lanes.length}">
    <div class="heads"><span></span>
      <div class="track">${lanes.map(({ name }, place) => html`<b style="--lane:${place}">${name}</b>`)}</div>
      <div class="at-noryo"><b>Noryo</b></div>
    </div>
    <ol>${steps.map(row)}</ol>
    ${isUnsure && html`<figcaption>The system did not tell which process made each call, so a line that touches two lanes may belong to either.</figcaption>`}
  </figure>`;
}

function printedStep({ atMs, name, text }: PrintedLine): Step {
  return { atMs, look: 'printed', owners: [], label: html`<b>${name}</b> <samp>${text}</samp>` };
}

function isDown(events: readonly TimelineEvent[], atMs: number): boolean {
  return events.findLast((event) => event.atMs <= atMs && event.kind.startsWith('failure'))?.kind === 'failure-began';
}

function isPaused({ events }: ClientProcess, atMs: number): boolean {
  return events.findLast((event) => event.atMs <= atMs)?.kind === 'pause';
}

function stepsOf(call: Attempt, number: number, owners: ClientProcess[], isWasted: boolean): Step[] {
  const { requestId, route, descriptor, key, transactionId, arrivedMs, clientSaw, noryoDid, units, faults } = call;
  const identifier = (name: string, value: string | null): Html =>
    value === null ? html`no ${name}` : html`${name} <code>${shortIdentifier(value, MAX_IDENTIFIER_LENGTH)}</code>`;
  const request = html`<button type="button" data-attempt="${requestId}">Call ${number}</button> ${route} ${descriptor !== null && html`<b>${shortIdentifier(descriptor, MAX_DESCRIPTOR_LENGTH)}</b>`}
    <small> ${owners.length > 1 && `from either ${owners[0]?.replica === owners[1]?.replica ? 'service' : 'replica'} · `}${identifier('key', key)}${route === 'create' && html` · ${identifier('transaction id', transactionId)}`}</small>`;
  const bill = html`<b class="bill${isWasted && ' wasted'}">Billed ${counted(units, 'unit')}${isWasted && ', wasted'}</b>`;
  const did = html`<span>Call ${number}: ${describeNoryoDid(call)}${units === 0 && ', free'}</span>${units > 0 && bill}
    ${faults.length > 0 && html`<small>injected: ${faults.join(', ')}</small>`}`;
  const steps: Step[] = [
    { atMs: arrivedMs, look: 'request', owners, label: request },
    { atMs: arrivedMs + (noryoDid?.afterMs ?? 0), look: 'work', owners: [], atNoryo: did },
  ];
  if (!clientSaw) return steps;

  const atMs = arrivedMs + clientSaw.afterMs;
  const wasDead = owners.every(({ endMs, events }) => endMs <= atMs + 1 && events.some(({ kind }) => kind === 'kill'));
  const isLost = wasDead || clientSaw.outcome !== 'answer';
  const what = wasDead ? 'the process was dead' : describeClientSaw(call);
  const hasResult = !isLost && gotResult(call);
  const heading =
    isLost || (noryoDid?.response && !hasResult) ? html`<b>Answer ${number} lost:</b>` : `Answer ${number}:`;
  const look = `answer ${isLost ? 'lost' : hasResult ? 'good' : 'bad'}`;
  return [...steps, { atMs, look, owners, label: html`${heading} ${what}` }];
}

/** What happened from the first call on, and any crash or outage before it. One process that starts and exits 0 is not worth a row. */
function eventSteps(events: readonly TimelineEvent[], processes: ClientProcess[], startMs: number): Step[] {
  const fromMs = Math.min(
    startMs,
    events.find(({ between, store, kind }) => between || store || kind === 'failure-began')?.atMs ?? startMs,
  );
  const steps = events.flatMap((event): Step[] => {
    const { atMs, kind, exitCode, signal, text, between } = event;
    if (atMs < fromMs) return [];
    if (event.store) {
      const owners = processes.filter((one) => one.startMs <= atMs).slice(-1);
      return [{ atMs, look: 'event kill', owners, label: text }];
    }
    const atNoryo = kind === 'failure-began' && html`<b>Outage</b>`;
    if (!event.process) return [{ atMs, look: 'aside', owners: [], label: text, atNoryo }];
    const owner = processes.find((process) => process.events.includes(event));
    if (!owner || (processes.length === 1 && kind === 'exit' && exitCode === 0)) return [];
    const whose = event.isAlone ? `A child of ${owner.name}` : owner.name;
    const what = {
      kill: `was killed by ${signal}`,
      exit: `exited ${exitCode}`,
      pause: 'was paused by SIGSTOP',
      resume: 'woke',
    };
    const step = (look: string, label: string): Step => ({ atMs, look: `event ${look}`, owners: [owner], label });
    return [
      ...(between ? [step('write', `Its last write: ${between.after}`)] : []),
      step(kind, `${whose} ${what[kind as keyof typeof what] ?? 'started'}`),
      ...(between?.before ? [step('write unmade', `Never made: ${between.before}`)] : []),
    ];
  });
  const omitted = steps.length - MAX_EVENTS;
  const next = steps[MAX_EVENTS];
  if (!next) return steps;
  return [
    ...steps.slice(0, MAX_EVENTS),
    { ...next, look: 'aside', owners: [], label: `${omitted} more events are not drawn` },
  ];
}
