import type { Attempt } from '../journal/attempt.ts';
import { byArrival } from '../journal/attempt.ts';
import { eventsAround, summarise } from '../journal/timeline.ts';
import type { Break } from '../judge/break.ts';
import type { Judgement } from '../judge/judge.ts';
import { MISTAKES, type MistakeName } from '../judge/mistakes.ts';
import type { RowRecord } from '../judge/rows/record.ts';
import type { Row } from '../judge/rows/row.ts';
import { whereKilled } from './causes/crash.ts';
import { lossCause } from './causes/lost-rows.ts';
import { contractRule } from './contract-rules.ts';
import type { Finding } from './finding.ts';
import { rowNames } from './row-names.ts';
import { storedComparer } from './stored-beside-given.ts';
import { WORDINGS } from './words/list.ts';
import { LOSS_NAMES } from './words/losses.ts';
import type { Context, Wording } from './words/wording.ts';

const idOf = ({ requestId }: Attempt): string => requestId;

/** A sound client needs none of this, so each part is worked out when it is first asked for. */
export function contextOf(record: RowRecord): Context {
  const names = once(() => rowNames(record));
  return {
    record,
    namesOf: (rows = []) => rows.map((row) => names().get(row) as string),
    loss: once(() => lossCause(record)),
  };
}

/** Puts breaks in words. */
export function findingsOf(breaks: Judgement['breaks'], context: Context): Finding[] {
  const { rows, history } = context.record;
  const rowOf = once(
    () => new Map(rows.flatMap((row) => row.attempts.map(({ sequence }) => [sequence, row] as const))),
  );
  const harmOf = harmsIn(breaks);
  const storedOf = storedComparer(context.record);
  return breaks.map((found) => {
    const { mistake, severity, wasted = [], paidTwice = [] } = found;
    const wording = WORDINGS[mistake] as Wording<MistakeName>;
    const { message, cause = null, fix = wording.fix, rule = wording.rule } = wording.tell(found, context);
    const attempts = found.attempts.toSorted(byArrival);
    const wastedRequestIds = wasted.filter(({ units }) => units > 0).map(idOf);
    return {
      mistake,
      severity,
      question: MISTAKES[mistake].question,
      harm: harmOf(found),
      message: MISTAKES[mistake].question === 'retriedProperly' ? message : whereKilled(history.events) + message,
      cause,
      rows: context.namesOf(found.rows ?? [...new Set(attempts.map(({ sequence }) => rowOf().get(sequence) as Row))]),
      requestIds: attempts.map(idOf),
      attempts: summarise(attempts),
      events: eventsAround(attempts, history.events),
      units: wastedRequestIds.length,
      wastedRequestIds,
      paidTwice: paidTwice.map(([first, again]) => ({ first: idOf(first), again: idOf(again) })),
      stored: storedOf(found),
      rule: contractRule(rule),
      fix,
    };
  });
}

/** One double bill or one lost row may break several rules. People are shown it under one name. */
function harmsIn(breaks: Break[]): (found: Break) => MistakeName {
  const present = new Set(breaks.map(({ mistake, severity }) => `${mistake} ${severity}`));
  return ({ mistake, severity, paidTwice = [] }) => {
    if (paidTwice.length > 0) return 'billed-twice';
    const isLoss = LOSS_NAMES.some((name) => name === mistake);
    return (isLoss && LOSS_NAMES.find((name) => present.has(`${name} ${severity}`))) || mistake;
  };
}

function once<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
